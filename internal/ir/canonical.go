package ir

import "encoding/binary"

// Canonical encodes what a shader says, for comparing. Value numbers, source lines and progress do not count.
func (s *Shader) Canonical() string {
	p := startPrinting(s, Progress{})
	const bytesPerInstruction = 20 // a little over the average
	data := make([]byte, 0, bytesPerInstruction*s.Len())
	for _, line := range p.lines {
		data = append(append(data, line.Text...), '\n')
	}
	put := func(n int32) { data = binary.AppendUvarint(data, uint64(uint32(n))) }
	for v := range s.All() {
		in := s.At(v)
		put(int32(in.Op))
		put(in.numSrcs)
		data = append(data, in.Bits, in.Comps, byte(in.Flags))
		for _, n := range in.index[:len(in.Op.Info().Indices)] {
			put(n)
		}
		if in.Op == OpConst {
			for _, c := range s.Const(v) {
				data = binary.AppendUvarint(data, c)
			}
		}
		for i, src := range s.Srcs(v) {
			put(p.position[src.Value])
			switch in.Op.Class() {
			case ClassALU:
				data = binary.AppendUvarint(data, uint64(src.Swizzle.First(s.SrcComps(v, i))))
			case ClassPhi:
				put(p.position[src.Edge()])
			default:
				put(src.Tag)
			}
		}
	}
	return string(data)
}
