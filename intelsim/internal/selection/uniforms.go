package selection

import (
	"cmp"
	"slices"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/message"
	"nirlab/intelsim/internal/platform"
	"nirlab/internal/ir"
)

// A uniform is either pushed, so that the thread starts with it in a register, or pulled by a message.
// The chunks that are loaded at constant addresses form runs, and the runs that save most are pushed.
//
//	loads in each chunk   2 1 0 0 1     runs {0, 1} and {4}, scoring 2*3-2 and 2*1-1

const (
	// pushLimit is how far into a block the chunks can lie. [Mesa]
	pushLimit = 64
)

// uniformUsage records the loads at constant addresses, by chunk.
type uniformUsage []blockUsage

type blockUsage struct {
	block   uint32
	touched [pushLimit]bool
	loads   [pushLimit]int32 // that start in each chunk
}

func (u *uniformUsage) add(block, offset, size uint32) {
	first := offset / eu.PushChunk
	if first >= pushLimit {
		return
	}
	i := slices.IndexFunc(*u, func(b blockUsage) bool { return b.block == block })
	if i < 0 {
		i = len(*u)
		*u = append(*u, blockUsage{block: block})
	}
	b := &(*u)[i]
	b.loads[first]++
	b.touched[first] = true
	last := (offset + size - 1) / eu.PushChunk
	b.touched[min(last, pushLimit-1)] = true
}

// choose returns the most profitable runs of chunks: as many as the driver pushes, cut to fit the bytes of room.
func (u uniformUsage) choose(target *platform.Target, room int32) []eu.PushRange {
	type candidate struct {
		eu.PushRange
		score int32
	}
	var runs []candidate
	for i := range u {
		b := &u[i]
		for chunk, touched := range b.touched {
			if !touched {
				continue
			}
			if chunk == 0 || !b.touched[chunk-1] {
				start := eu.PushRange{Block: int32(b.block), Offset: int32(chunk) * eu.PushChunk}
				runs = append(runs, candidate{PushRange: start})
			}
			run := &runs[len(runs)-1]
			run.Size += eu.PushChunk
			run.score += target.Release.Selection.PushBenefit*b.loads[chunk] - 1
		}
	}
	slices.SortFunc(runs, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.Block, a.Block), cmp.Compare(a.Offset, b.Offset))
	})
	var ranges []eu.PushRange
	left := min(room, int32(target.Driver.Uniforms.PushBytes))
	for _, run := range runs[:min(target.Driver.Uniforms.PushRanges, len(runs))] {
		if left <= 0 {
			break
		}
		run.Size = min(run.Size, left)
		left -= run.Size
		ranges = append(ranges, run.PushRange)
	}
	return ranges
}

// pushed returns the push constant at a byte of a block, or no operand.
func (s *selector) pushed(block int32, offset uint32) eu.Reg {
	start := int32(0)
	for _, r := range s.program.Push {
		if within := offset - uint32(r.Offset); r.Block == block && within < uint32(r.Size) {
			return eu.Reg{File: eu.Uniform, Type: eu.F, Offset: start + int32(within)}
		}
		start += r.Size
	}
	return eu.Reg{}
}

func (s *selector) loadUniform(v ir.Value) {
	request := s.surface(eu.SpaceUniform, s.ir.Arg(v, 0))
	offset, known := s.constantIn(s.ir.Arg(v, 1), 0)
	if !known {
		s.pullVarying(v, request, s.arg(v, 1, ir.Uint))
		return
	}
	if offset%eu.DwordSize != 0 {
		s.fail("a uniform's offset must be a multiple of %d, not %d", eu.DwordSize, offset)
	}
	request.Kind = eu.BlockLoad
	cacheLine := s.Release.Selection.PullBytes
	knowsBlock := request.Args[message.Surface] == 0
	var line eu.Reg // the last that was pulled
	s.moveComponents(v, ir.Float, func(c int) eu.Reg {
		address := offset + uint32(c)*eu.DwordSize
		if r := s.pushed(int32(request.Surface), address); knowsBlock && r.File != eu.None {
			return r
		}
		if start := int32(address &^ (cacheLine - 1)); line.File == eu.None || start != request.Offset {
			wide := s.b.Unmasked(int(cacheLine / eu.DwordSize))
			line = wide.Temp(eu.UD)
			request.Offset = start
			request.Emit(wide, line, 1)
		}
		return line.As(eu.F).Component(int(address % cacheLine / eu.DwordSize))
	})
}

// pullVarying loads four dwords for each channel, whatever the load needs.
func (s *selector) pullVarying(v ir.Value, request message.Request, address eu.Reg) {
	request.Kind = eu.Load
	request.Components = ir.MaxComps
	request.Size = eu.DwordSize
	if s.Driver.Uniforms.SamplerPull {
		request.Kind = eu.Sample
		request.Sample = eu.Ld
		request.Coords = 1
	}
	request.Set(message.Address, address, 1)
	response := s.b.Vector(eu.F, ir.MaxComps)
	request.Emit(s.b, response, ir.MaxComps)
	s.moveComponents(v, ir.Float, func(c int) eu.Reg { return s.b.Nth(response, c) })
}
