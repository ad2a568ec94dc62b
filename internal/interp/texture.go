package interp

import (
	"math"

	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// The float arguments of a filtered lookup lie in one array, so that each can
// be moved by its slack in turn. These are where each starts.
const (
	argCoord      = 0
	argProjector  = 4
	argComparator = 5
	argLod        = 6 // or the bias
	argDdx        = 7
	argDdy        = 10
	// For implicit derivatives: the coordinate and the projector of the quad's first three lanes.
	argQuad     = 13
	argsPerLane = argProjector + 1
	argCount    = argQuad + 3*argsPerLane
)

// lookup is a filtered read of a texture by one lane.
type lookup struct {
	op       ir.Op
	texture  *machine.Texture
	fixed    machine.Lookup // the arguments that are not floats
	implicit bool           // the level comes from the quad
	args     [argCount]float32
	slacks   [argCount]Slack
}

func (in *Interpreter) texture(v ir.Value) {
	op := in.s.Op(v)
	in.findRunning()
	for _, lane := range in.active {
		unit, slack := in.unit(in.s.TexArg(v, ir.TexTexture), lane)
		texture := in.bindings.Texture(unit)
		level, levelSlack := in.integers(max(in.s.TexArg(v, ir.TexLod), in.s.TexArg(v, ir.TexSample)), lane)
		offset, offsetSlack := in.integers(in.s.TexArg(v, ir.TexOffset), lane)
		slack = slack.Join(offsetSlack)
		switch op {
		case ir.OpTxs:
			in.setWords(v, lane, texture.Size(level[0]), slack.Join(levelSlack))
		case ir.OpQueryLevels:
			in.setWords(v, lane, scalar(texture.Size(0)[3]), slack)
		case ir.OpTextureSamples:
			in.setWords(v, lane, scalar(texture.Samples()), slack)
		case ir.OpTxf, ir.OpTxfMs:
			position, positionSlack := in.integers(in.s.TexArg(v, ir.TexCoord), lane)
			for axis := range position {
				position[axis] += offset[axis]
			}
			in.setWords(v, lane, texture.Fetch(position, level[0]), slack.Join(levelSlack).Join(positionSlack))
		default:
			in.sample(v, lane, &lookup{op: op, texture: texture, fixed: machine.Lookup{Offset: offset}}, slack)
		}
		if in.s.Comps(v) == ir.SparseComps {
			in.set(v, ir.MaxComps, lane, 1, Exact) // every texture is wholly in memory
		}
	}
}

// integers returns up to three components of an integer value, or zeros for None.
func (in *Interpreter) integers(v ir.Value, lane int32) (values [3]int32, slack Slack) {
	words, slacks := in.words(v, lane)
	for c := range values {
		values[c] = int32(words[c])
		slack = slack.Join(slacks[c])
	}
	return values, slack.discrete()
}

func (in *Interpreter) sample(v ir.Value, lane int32, l *lookup, slack Slack) {
	s := in.s
	gather := func(at int, tag ir.TexSrc, lane int32) {
		if src := s.TexArg(v, tag); src != ir.None {
			values, slacks := in.floats(src, lane)
			copy(l.args[at:], values[:s.Comps(src)])
			copy(l.slacks[at:], slacks[:s.Comps(src)])
		} else if tag == ir.TexProjector {
			l.args[at] = 1
		}
	}
	gather(argCoord, ir.TexCoord, lane)
	gather(argProjector, ir.TexProjector, lane)
	gather(argComparator, ir.TexComparator, lane)
	gather(argLod, ir.TexLod, lane)
	gather(argLod, ir.TexBias, lane)
	gather(argDdx, ir.TexDdx, lane)
	gather(argDdy, ir.TexDdy, lane)
	l.fixed.Shadow = s.TexArg(v, ir.TexComparator) != ir.None
	l.fixed.Gather = l.op == ir.OpTg4
	l.fixed.Channel = int(s.At(v).Get(ir.Component))
	l.implicit = l.op.Is(ir.Derivative) && s.Stage == ir.Fragment
	if l.implicit {
		for i := range 3 {
			other := lane&^(machine.QuadLanes-1) + int32(i)
			gather(argQuad+i*argsPerLane+argCoord, ir.TexCoord, other)
			gather(argQuad+i*argsPerLane+argProjector, ir.TexProjector, other)
		}
	}
	texel := l.read()
	if in.Watch != nil {
		slack = slack.Join(l.slack(texel))
		if l.implicit {
			slack = in.withinQuad(v, lane, slack)
		}
	}
	in.setWords(v, lane, texel, slack)
}

// projected returns the coordinate that starts at an argument, divided by its projector.
func (l *lookup) projected(at int) [4]float32 {
	coord := [4]float32(l.args[at+argCoord:])
	for axis := range l.texture.Axes {
		coord[axis] /= l.args[at+argProjector]
	}
	return coord
}

func (l *lookup) read() machine.Texel {
	request := l.fixed
	request.Coord = l.projected(0)
	request.Reference = l.args[argComparator] / l.args[argProjector]
	request.Lod = l.texture.Heeded(l.args[argLod])
	if l.implicit {
		var coords [machine.QuadLanes][4]float32
		for i := range 3 {
			coords[i] = l.projected(argQuad + i*argsPerLane)
		}
		request.Lod += l.texture.QuadLod(&coords)
	} else if l.op == ir.OpTxd {
		request.Lod = l.texture.GradientLod(request.Coord, [3]float32(l.args[argDdx:]), [3]float32(l.args[argDdy:]))
	}
	if l.op == ir.OpLod {
		return l.texture.QueryLod(request.Lod)
	}
	return l.texture.Sample(&request)
}

// slack bounds how far any channel moves when each argument moves by its slack,
// and by the rounding that a lowering of the lookup may add.
func (l *lookup) slack(texel machine.Texel) (total Slack) {
	// A seeded texture repeats, so the two ends of a longer move say nothing.
	const longMove = 0x1p-4
	for _, slack := range l.slacks {
		total = total.Join(slack)
	}
	if total < 0 {
		return total
	}
	sum := roughRounding
	original := machine.Floats(texel)
	for i, arg := range l.args {
		move := float64(l.slacks[i]) + rounding*math.Abs(float64(arg))
		if move == 0 {
			continue
		}
		if !(move < longMove) || singles.isExtreme(math.Abs(float64(arg))) {
			return Unbounded
		}
		var worst float64
		for _, moved := range [...]float64{float64(arg) - move, float64(arg) + move} {
			l.args[i] = float32(moved)
			other := l.read()
			if l.texture.Integer && other != texel {
				return Unbounded
			}
			for c, channel := range machine.Floats(other) {
				worst = max(worst, math.Abs(float64(channel-original[c])))
			}
		}
		l.args[i] = arg
		sum += worst
	}
	switch {
	case !(sum < longMove) || l.args[argProjector] == 0:
		return Unbounded
	case l.texture.Integer:
		return Exact
	}
	return Slack(sum)
}
