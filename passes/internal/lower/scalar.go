package lower

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// The passes that split vectors. Each leaves a vecN in the vector's place, for copy_prop to see through.
var (
	ALUToScalar = pass.Lowering("lower_alu_to_scalar",
		"Splits each vector operation into one for each component.", aluToScalar)
	PhisToScalar = pass.Lowering("lower_phis_to_scalar",
		"Splits each vector phi into one for each component, unless it only joins texture lookups.", phisToScalar)
	ConstToScalar = pass.Lowering("lower_load_const_to_scalar",
		"Splits each vector constant into its components.", constToScalar)
)

func aluToScalar(c *pass.Context) (changed bool) {
	s := c.S
	if !s.ComputesVectors() {
		return false
	}
	for v := range s.All() {
		switch in := s.At(v); {
		case in.Op.Class() != ir.ClassALU || in.Op == ir.OpMov || in.Op.IsVec():
			continue
		case in.Op.Info().Channel != 0:
			splitReduction(s, v, !c.Exact && !c.Options.LowerFFma32)
		case in.Op.Is(ir.Repacks):
			splitRepack(s, v)
		case in.Op.Is(ir.Composite) && in.Op.Info().HasFixedWidth():
			s.Expand(v)
		case in.Comps > 1:
			splitChannels(s, v)
		default:
			continue
		}
		changed = true
	}
	return changed
}

// channelSrcs appends what each source of v reads in one channel.
func channelSrcs(srcs []ir.Src, s *ir.Shader, v ir.Value, c int) []ir.Src {
	for _, src := range s.Srcs(v) {
		srcs = append(srcs, s.Chase(src.Chan(c)))
	}
	return srcs
}

func splitChannels(s *ir.Shader, v ir.Value) {
	var channels [ir.MaxWidth]ir.Src
	var room [ir.MaxOperands]ir.Src
	b := s.Before(v)
	b.Flags = s.At(v).Flags
	for c := range s.Comps(v) {
		channels[c].Value = b.Emit(s.Op(v), s.Bits(v), 1, channelSrcs(room[:0], s, v, c)...)
	}
	becomeVec(s, v, channels[:s.Comps(v)])
}

// splitRepack turns a pack of a vector, or an unpack to one, into the forms that take and give scalars.
func splitRepack(s *ir.Shader, v ir.Value) {
	var row []ir.Src
	for c := range s.SrcComps(v, 0) {
		row = channelSrcs(row, s, v, c)
	}
	b := s.Before(v)
	becomeVec(s, v, b.Regroup(row, 0, s.Bits(v), s.Comps(v)))
}

// splitReduction works from the last component to the first, as the op is defined.
func splitReduction(s *ir.Shader, v ir.Value, fuse bool) {
	var room [ir.MaxOperands]ir.Src
	b := s.Before(v)
	info := s.Op(v).Info()
	last := int(info.InComps[0]) - 1
	total := b.Swizzled(info.Channel, 1, channelSrcs(room[:0], s, v, last)...)
	for c := last - 1; c >= 0; c-- {
		srcs := channelSrcs(room[:0], s, v, c)
		if fuse && info.Channel == ir.OpFMul {
			total = b.Swizzled(ir.OpFFma, 1, append(srcs, ir.Chan(total, 0))...)
		} else {
			total = b.ALU(info.Merge, total, b.Swizzled(info.Channel, 1, srcs...))
		}
	}
	s.Replace(v, total)
}

func phisToScalar(c *pass.Context) (changed bool) {
	s := c.S
	if !s.ComputesVectors() {
		return false
	}
	for v := range s.All() {
		if s.Op(v) == ir.OpPhi && s.Comps(v) > 1 && !joinsTexels(s, v) {
			splitPhi(s, v)
			changed = true
		}
	}
	return changed
}

// joinsTexels reports whether a phi chooses only between lookups, which can then write straight to its registers.
func joinsTexels(s *ir.Shader, phi ir.Value) bool {
	for _, src := range s.Srcs(phi) {
		op := s.Op(src.Value)
		// A phi after an if has been visited already, and would be a vecN by now if it were to be split.
		if op.Class() != ir.ClassTex && op != ir.OpUndef && (op != ir.OpPhi || s.Op(src.Edge()) == ir.OpEndLoop) {
			return false
		}
	}
	return true
}

func splitPhi(s *ir.Shader, phi ir.Value) {
	channels := s.Channels(phi)
	srcs := make([]ir.Src, len(s.Srcs(phi)))
	for c := range channels {
		for i := range srcs {
			edge := s.Srcs(phi)[i].Edge()
			b := s.Before(edge)
			srcs[i] = ir.From(edge, b.Channel(s.Arg(phi, i), c))
		}
		b := s.Before(phi)
		channels[c] = ir.Chan(b.Emit(ir.OpPhi, s.Bits(phi), 1, srcs...), 0)
	}
	b := s.After(phi)
	s.Replace(phi, b.Vec(channels...))
}

func constToScalar(c *pass.Context) bool {
	s := c.S
	return rewriteEach(s, func(v ir.Value) bool {
		if s.Op(v) != ir.OpConst || s.Comps(v) == 1 {
			return false
		}
		var channels [ir.MaxWidth]ir.Src
		b := s.Before(v)
		for c, bits := range s.Const(v) {
			channels[c].Value = b.Const(s.Bits(v), bits)
		}
		becomeVec(s, v, channels[:s.Comps(v)])
		return true
	})
}
