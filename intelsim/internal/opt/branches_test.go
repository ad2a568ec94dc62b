package opt

import (
	"testing"

	"nirlab/intelsim/internal/asm/asmtest"
)

func TestPeepholeSel(t *testing.T) {
	asmtest.RunPass(t, alone(selPass), []asmtest.Case{
		{
			Name:   "two constants",
			Before: `(+f0.0) if(8); mov(8) v0F 1F; else(8); mov(8) v0F 2F; endif(8);`,
			After:  `mov(8) v1F 1F; (+f0.0) sel(8) v0F v1F 2F; (+f0.0) if(8); else(8); endif(8);`,
		},
		{
			Name:   "different registers",
			Before: `(+f0.0) if(8); mov(8) v0F 1F; else(8); mov(8) v1F 2F; endif(8);`,
		},
		{
			Name:   "one saturates",
			Before: `(+f0.0) if(8); mov.sat(8) v0F v1F; else(8); mov(8) v0F v2F; endif(8);`,
		},
	})
}

func TestPredicatedBreak(t *testing.T) {
	asmtest.RunPass(t, alone(breakPass), []asmtest.Case{
		{
			Name:   "within a loop",
			Before: `do(8); (-f0.0) if(8); break(8); endif(8); frc(8) v0F v0F; while(8);`,
			After:  `do(8); (-f0.0) break(8); frc(8) v0F v0F; while(8);`,
		},
		{
			Name:   "at its end",
			Before: `do(8); frc(8) v0F v0F; (+f0.0) if(8); break(8); endif(8); while(8);`,
			After:  `do(8); frc(8) v0F v0F; (-f0.0) while(8);`,
		},
		{
			Name:   "after a continue",
			Before: `do(8); (+f0.1) cont(8); (+f0.0) if(8); break(8); endif(8); while(8);`,
			After:  `do(8); (+f0.1) cont(8); (+f0.0) break(8); while(8);`,
		},
		{
			Name:   "more in the arm",
			Before: `do(8); (+f0.0) if(8); frc(8) v0F v0F; break(8); endif(8); while(8);`,
		},
	})
}

func TestEmptyArms(t *testing.T) {
	asmtest.RunPass(t, alone(deadFlowPass), []asmtest.Case{
		{
			Name:   "a nest",
			Before: `(+f0.0) if(8); (+f0.0) if(8); else(8); endif(8); endif(8); frc(8) v0F v0F;`,
			After:  `frc(8) v0F v0F;`,
		},
		{
			Name:   "an empty then",
			Before: `(+f0.0) if(8); else(8); frc(8) v0F v0F; endif(8);`,
			After:  `(-f0.0) if(8); frc(8) v0F v0F; endif(8);`,
		},
		{
			Name:   "a jump is not nothing",
			Before: `do(8); (+f0.0) if(8); break(8); else(8); cont(8); endif(8); while(8);`,
		},
	})
}

func TestRedundantHalts(t *testing.T) {
	asmtest.RunPass(t, alone(haltPass), []asmtest.Case{
		{
			Name:   "just before the target",
			Before: `frc(8) v0F v0F; (+f0.0) halt(8); halt_target(8);`,
			After:  `frc(8) v0F v0F;`,
		},
		{
			Name:   "with work to skip",
			Before: `(+f0.0) halt(8); frc(8) v0F v0F; halt_target(8);`,
		},
	})
}

func TestFirstLiveChannel(t *testing.T) {
	asmtest.RunPass(t, alone(liveChannelPass), []asmtest.Case{
		{
			Name:   "outside control flow",
			Before: `find_live_channel(8) v0UD;`,
			After:  `mov(8) v0UD 0UD { WE_all };`,
		},
		{
			Name:   "in a branch",
			Before: `(+f0.0) if(8); find_live_channel(8) v0UD; endif(8);`,
		},
		{
			Name:   "after a halt",
			Before: `(+f0.0) halt(8); find_live_channel(8) v0UD;`,
		},
	})
}
