package check

import (
	"cmp"

	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
)

// Transform feedback only keeps its outputs alive, but its layout has rules.

// capturePoint is a place in a feedback buffer. The offset is tree.Unset for an output that is not captured.
type capturePoint struct{ stream, buffer, offset int }

// capture is the bytes of a feedback buffer that an output takes.
type capture struct {
	output     *tree.Variable
	stream     int
	start, end int
}

type feedbackBuffer struct {
	stride   int // or 0
	captures []capture
}

type feedbackState struct {
	buffers       [builtin.MaxFeedbackBuffers]feedbackBuffer
	defaultBuffer int
	defaultStream int
	// block is where the next member of the output block that is being declared goes, or nil.
	block *capturePoint
}

const maxFeedbackBytes = builtin.MaxFeedbackComponents * types.ScalarSize

// takeFeedbackBuffer takes xfb_buffer and xfb_stride, and returns the buffer that applies.
func (c *checker) takeFeedbackBuffer(q *qualifiers, buffer int) int {
	if entry, ok := q.take("xfb_buffer"); ok && entry.value >= builtin.MaxFeedbackBuffers {
		c.errorf(entry.pos, "there are only %d transform feedback buffers", builtin.MaxFeedbackBuffers)
	} else if ok {
		buffer = entry.value
	}
	switch stride, ok := q.take("xfb_stride"); {
	case !ok:
	case stride.value%types.ScalarSize != 0 || stride.value > maxFeedbackBytes:
		c.errorf(stride.pos, "xfb_stride must be a multiple of %d, and at most %d", types.ScalarSize, maxFeedbackBytes)
	case cmp.Or(c.feedback.buffers[buffer].stride, stride.value) != stride.value:
		c.errorf(stride.pos, "feedback buffer %d already has the stride %d", buffer, c.feedback.buffers[buffer].stride)
	default:
		c.feedback.buffers[buffer].stride = stride.value
	}
	return buffer
}

// takeFeedbackDefaults takes the buffer and the stream of the outputs that follow.
func (c *checker) takeFeedbackDefaults(q *qualifiers) {
	if !c.unit.Stage.HasWorkgroups() {
		c.feedback.defaultBuffer = c.takeFeedbackBuffer(q, c.feedback.defaultBuffer)
		c.feedback.defaultStream = c.takeStream(q, c.feedback.defaultStream)
	}
}

func (c *checker) takeCapturePoint(q *qualifiers) capturePoint {
	point := capturePoint{c.feedback.defaultStream, c.feedback.defaultBuffer, tree.Unset}
	if c.unit.Stage.HasWorkgroups() {
		return point
	}
	if c.feedback.block != nil {
		point = *c.feedback.block
	}
	point.stream = c.takeStream(q, point.stream)
	point.buffer = c.takeFeedbackBuffer(q, point.buffer)
	if offset, ok := q.take("xfb_offset"); ok {
		point.offset = offset.value
		if point.offset%types.ScalarSize != 0 {
			c.errorf(offset.pos, "xfb_offset must be a multiple of %d", types.ScalarSize)
		}
	}
	return point
}

// takeFeedback takes the feedback layout of an output.
func (c *checker) takeFeedback(v *tree.Variable, q *qualifiers) {
	point := c.takeCapturePoint(q)
	block := c.feedback.block
	if block != nil && point.buffer != block.buffer {
		c.errorf(v.Pos, "'%s' must be in the feedback buffer of its block, which is %d", v.Name, block.buffer)
	}
	if block != nil && point.stream != block.stream {
		c.errorf(v.Pos, "'%s' must be in the stream of its block, which is %d", v.Name, block.stream)
	}
	if point.offset == tree.Unset {
		return
	}
	v.Captured = true
	if v.SlotType().IsUnsized() {
		c.errorf(v.Pos, "the array '%s' needs a size to be captured", v.Name)
	}
	if v.Type.HasWide() {
		const wideBytes = 8
		if q.has("xfb_offset") && point.offset%wideBytes != 0 {
			c.errorf(v.Pos, "'%s' has 64-bit components, so its xfb_offset must be a multiple of %d", v.Name, wideBytes)
		}
		point.offset = types.RoundUp(point.offset, wideBytes)
	}
	end := point.offset + types.RoundUp(types.Tight.Measure(v.SlotType(), false).Size, types.ScalarSize)
	buffer := &c.feedback.buffers[point.buffer]
	buffer.captures = append(buffer.captures, capture{v, point.stream, point.offset, end})
	if block != nil && block.offset != tree.Unset {
		block.offset = end
	}
}

// checkFeedback reports the captures that overlap, or go past their buffer's stride.
func (c *checker) checkFeedback() {
	for _, buffer := range c.feedback.buffers {
		var owners [builtin.MaxFeedbackComponents]*tree.Variable
		for _, each := range buffer.captures {
			v := each.output
			if first := buffer.captures[0]; each.stream != first.stream {
				c.errorf(v.Pos, "'%s' shares a feedback buffer with '%s', which is in another stream",
					v.Name, first.output.Name)
			}
			if stride := cmp.Or(buffer.stride, maxFeedbackBytes); each.end > stride {
				c.errorf(v.Pos, "'%s' ends beyond the %d bytes that its feedback buffer has for a vertex", v.Name,
					stride)
				continue
			}
			for i := each.start / types.ScalarSize; i < each.end/types.ScalarSize; i++ {
				if other := owners[i]; other != nil {
					c.errorf(v.Pos, "'%s' overlaps '%s' in its feedback buffer", v.Name, other.Name)
					break
				}
				owners[i] = v
			}
		}
	}
}
