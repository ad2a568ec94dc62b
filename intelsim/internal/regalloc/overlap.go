package regalloc

import "nirlab/intelsim/internal/buffer"

// A node's life is a run of node numbers, from its own to extent.last, and two
// nodes are live together when their runs overlap. The two tables here answer
// what colouring asks about a node's neighbours, without listing them.

// tally counts values and their registers.
type tally struct{ values, regs int32 }

func (t tally) plus(o tally) tally  { return tally{t.values + o.values, t.regs + o.regs} }
func (t tally) minus(o tally) tally { return tally{t.values - o.values, t.regs - o.regs} }

// sums is a Fenwick tree: a list of tallies whose prefixes add up in logarithmic time.
type sums []tally

// accumulate turns a plain list into the tree.
func (s sums) accumulate() {
	for i := range s {
		if parent := i | (i + 1); parent < len(s) {
			s[parent] = s[parent].plus(s[i])
		}
	}
}

func (s sums) subtract(at int32, t tally) {
	for i := int(at); i < len(s); i |= i + 1 {
		s[i] = s[i].minus(t)
	}
}

func (s sums) before(end int32) (total tally) {
	for i := int(end); i > 0; i &= i - 1 {
		total = total.plus(s[i-1])
	}
	return total
}

// census counts the nodes that are still in the graph, by where their runs start and end.
type census struct{ starts, ends sums }

func (c *census) reset(extents []extent) {
	c.starts = buffer.Sized(c.starts, len(extents))
	c.ends = buffer.Zeroed(c.ends, len(extents))
	for n, e := range extents {
		c.starts[n] = tally{1, e.size}
		c.ends[e.last] = c.ends[e.last].plus(c.starts[n])
	}
	c.starts.accumulate()
	c.ends.accumulate()
}

func (c *census) remove(n int32, e extent) {
	c.starts.subtract(n, tally{1, e.size})
	c.ends.subtract(e.last, tally{1, e.size})
}

// around counts the other nodes that are live together with n, which is still in the graph.
func (c *census) around(n int32, e extent) tally {
	return c.starts.before(e.last + 1).minus(c.ends.before(n)).minus(tally{1, e.size})
}

// chunkSize is the number of places that a long run passes in one step.
const chunkSize = 8

// occupancy has the registers that are taken along the runs.
type occupancy struct {
	at     []regSet // by node number
	chunks []chunk
}

// chunk has the registers that are taken in all of chunkSize places, and in any.
type chunk struct{ throughout, anywhere regSet }

func (o *occupancy) reset(nodes int) {
	o.at = buffer.Zeroed(o.at, nodes)
	o.chunks = buffer.Zeroed(o.chunks, nodes/chunkSize+1)
}

func (o *occupancy) take(first, last int32, regs regSet) {
	for i := uint32(first); i <= uint32(last); i++ {
		c := &o.chunks[i/chunkSize]
		c.anywhere = c.anywhere.with(regs)
		if i%chunkSize == 0 && i+chunkSize-1 <= uint32(last) {
			c.throughout = c.throughout.with(regs)
			i += chunkSize - 1
		} else {
			o.at[i] = o.at[i].with(regs)
		}
	}
}

func (o *occupancy) taken(first, last int32) (regs regSet) {
	for i := uint32(first); i <= uint32(last); i++ {
		c := &o.chunks[i/chunkSize]
		if i%chunkSize == 0 && i+chunkSize-1 <= uint32(last) {
			regs = regs.with(c.anywhere)
			i += chunkSize - 1
		} else {
			regs = regs.with(c.throughout).with(o.at[i])
		}
	}
	return regs
}
