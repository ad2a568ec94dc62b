package selection_test

import (
	"fmt"
	"strings"
	"testing"

	"nirlab/internal/backend"
	"nirlab/internal/ir"
)

// Each channel stores a word of a table, so long that the later addresses carry into the high dword.
const longTable = `nirlab-ir 1
shader compute local_size_x=32 local_size_y=1 local_size_z=1
constant_data%s
decl_type t1 array uint32 len=32
decl_type t2 struct { 0: t1 words } block=true
decl_var ssbo t2 data
impl main {
    32 %%1 = load_const (0)
    32 %%2 = load_const (4)
    32 %%3 = load_const (256)
    32 %%4 = @load_subgroup_invocation ()
    32 %%5 = imul %%4, %%3
    32 %%6 = @load_constant (%%5) (base=0, range=8192)
    32 %%7 = imul %%4, %%2
    @store_ssbo (%%6, %%1, %%7) (wrmask=x)
}
`

func TestConstantTablesAreFoundByAddress(t *testing.T) {
	const words, step = 2048, 64
	var table strings.Builder
	for i := range words {
		fmt.Fprintf(&table, " %#x", i)
	}
	program, faults := ir.Parse(fmt.Sprintf(longTable, &table))
	if faults != nil {
		t.Fatal(faults)
	}
	for _, platform := range []string{"hsw", "skl", "tgl", "dg2"} {
		variants, err := on(platform).Variants(program.Shaders[0], backend.Config{Width: 32, Validate: true})
		if err != nil {
			t.Fatal(platform, err)
		}
		for channel, got := range runWorkgroup(t, program.Shaders[0], variants[0].Executor()) {
			if got != uint32(channel*step) {
				t.Errorf("%s: channel %d read word %d", platform, channel, got)
			}
		}
	}
}
