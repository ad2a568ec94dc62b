package verifier

import (
	"hash/maphash"
	"strings"

	"nirlab/internal/interp"
	"nirlab/internal/ir"
)

// Two compiles number their values differently, so instructions are matched by what they
// compute. One without a match has changed, unless it only inherits that from an operand:
//
//	%3 = fmul %1, 3.0    %3 = fadd %1, %1    changed, on both sides
//	%4 = fsin %3         %4 = fsin %3        no match either, but the same fsin

// signature is two hashes of an instruction.
type signature struct {
	// deep covers all that it is computed from, and the conditions around it, but for what comes round a loop.
	deep uint64
	// shallow covers the instruction and its line, and the kinds of its operands.
	shallow uint64
}

var signatureSeed = maphash.MakeSeed()

func mix[T comparable](hash uint64, value T) uint64 {
	type pair struct {
		hash  uint64
		value T
	}
	return maphash.Comparable(signatureSeed, pair{hash, value})
}

// ownHash covers an instruction without its operands.
func ownHash(s *ir.Shader, v ir.Value) uint64 {
	in := s.At(v)
	hash := mix(0, [...]int{int(in.Op), int(in.Bits), int(in.Comps), int(in.Flags)})
	if in.Op == ir.OpConst {
		var values [ir.MaxWidth]uint64
		copy(values[:], s.Const(v))
		return mix(hash, values)
	}
	for _, index := range in.Op.Info().Indices {
		hash = mix(hash, in.Get(index))
	}
	for i, src := range s.Srcs(v) {
		switch in.Op.Class() {
		case ir.ClassALU:
			hash = mix(hash, src.Swizzle.First(s.SrcComps(v, i)))
		case ir.ClassTex:
			hash = mix(hash, src.Tag)
		default:
		}
	}
	return hash
}

// signed is a shader with the signatures of its instructions.
type signed struct {
	*ir.Shader
	guards     []ir.Value
	signatures []signature // by ir.Value
	// How many instructions have each hash.
	deep, shallow map[uint64]int
}

func sign(s *ir.Shader) *signed {
	result := &signed{Shader: s, guards: interp.Guards(s), deep: map[uint64]int{}, shallow: map[uint64]int{}}
	result.signatures = make([]signature, s.NumValues())
	for v := range s.All() {
		own := ownHash(s, v)
		sig := signature{deep: own, shallow: mix(own, s.At(v).Line)}
		for _, src := range s.Srcs(v) {
			sig.deep = mix(sig.deep, result.signatures[src.Value].deep)
			sig.shallow = mix(sig.shallow, ownHash(s, src.Value))
		}
		if s.Op(v) != ir.OpConst {
			sig.deep = mix(sig.deep, result.signatures[result.guards[v]].deep)
		}
		result.signatures[v] = sig
		result.deep[sig.deep]++
		result.shallow[sig.shallow]++
	}
	return result
}

// changedFrom lists the instructions that another form of the shader does not have.
func (s *signed) changedFrom(other *signed) (changed []ir.Value) {
	isMatched := func(v ir.Value) bool {
		deep := s.signatures[v].deep
		return v == ir.None || s.deep[deep] <= other.deep[deep]
	}
	for v := range s.All() {
		if isMatched(v) || s.Op(v) == ir.OpConst { // a constant changes with its readers
			continue
		}
		inherits := !isMatched(s.guards[v])
		for _, src := range s.Srcs(v) {
			inherits = inherits || !isMatched(src.Value)
		}
		if shallow := s.signatures[v].shallow; !inherits || s.shallow[shallow] > other.shallow[shallow] {
			changed = append(changed, v)
		}
	}
	return changed
}

// changedOnEU lists the instructions of an optimized shader whose machine code differs between two
// configurations of the back end. It compiles a copy in which each instruction's line is its own
// number, so that the listings say what each machine instruction was made for.
func changedOnEU(shader *ir.Shader, base, config BackEnd) (changed []ir.Value) {
	numbered := shader.Clone()
	for v := range numbered.All() {
		numbered.At(v).Line = int32(v)
	}
	before, after := machineCode(numbered, base), machineCode(numbered, config)
	for v := range numbered.All() {
		for width, code := range after {
			if code[v] != before[width][v] {
				changed = append(changed, v)
				break
			}
		}
	}
	return changed
}

// machineCode gives, by SIMD width, the text that each instruction of a numbered shader became.
// Each line comes with the one before it, so that order counts. A compile that fails has no widths.
func machineCode(numbered *ir.Shader, config BackEnd) map[int]map[ir.Value]string {
	variants, _ := config.compile(numbered)
	byWidth := map[int]map[ir.Value]string{}
	for _, variant := range variants {
		code := map[ir.Value]string{}
		lines := variant.Listing()
		// A line that was made for no instruction runs when the next one does.
		owner := numbered.Prev(ir.None)
		for i := len(lines) - 1; i > 0; i-- {
			if lines[i].SourceLine != 0 {
				owner = ir.Value(lines[i].SourceLine)
			}
			code[owner] += strings.Join([]string{lines[i-1].Text, lines[i].Text}, "\n")
		}
		byWidth[variant.Lanes()] = code
	}
	return byWidth
}
