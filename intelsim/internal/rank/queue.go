// Package rank is a priority queue of small integers whose priorities change
// while they wait. It keeps scheduling and colouring at n log n where a scan
// for the best candidate would be quadratic.
package rank

import "nirlab/intelsim/internal/buffer"

// Key orders the queue: the lowest Major leaves first, then the lowest Minor.
type Key struct{ Major, Minor uint64 }

func (k Key) before(o Key) bool {
	return k.Major < o.Major || k.Major == o.Major && k.Minor < o.Minor
}

type entry struct {
	key Key
	id  int32
}

// Queue is an indexed binary heap. Call Reset before the first use.
type Queue struct {
	heap []entry
	slot []int32 // id -> index in heap, plus one; 0 when absent
}

// Reset empties the queue and makes room for the ids below n.
func (q *Queue) Reset(n int) {
	q.heap = q.heap[:0]
	q.slot = buffer.Zeroed(q.slot, n)
}

// Len returns the number of waiting ids.
func (q *Queue) Len() int { return len(q.heap) }

// Has reports whether id is waiting.
func (q *Queue) Has(id int32) bool { return q.slot[id] != 0 }

// Set adds id, or changes its key if it is already waiting.
func (q *Queue) Set(id int32, key Key) {
	e := entry{key, id}
	switch at := int(q.slot[id]) - 1; {
	case at < 0:
		q.heap = append(q.heap, e)
		q.rise(len(q.heap)-1, e)
	case key.before(q.heap[at].key):
		q.rise(at, e)
	default:
		q.sink(at, e)
	}
}

// Precedes reports whether q has an id with a lower key than any of another queue.
func (q *Queue) Precedes(other *Queue) bool {
	return q.Len() > 0 && (other.Len() == 0 || q.heap[0].key.before(other.heap[0].key))
}

// Pop removes and returns the id with the lowest key.
func (q *Queue) Pop() int32 {
	first := q.heap[0].id
	last := q.heap[len(q.heap)-1]
	q.heap = q.heap[:len(q.heap)-1]
	if len(q.heap) > 0 {
		q.sink(0, last)
	}
	q.slot[first] = 0
	return first
}

func (q *Queue) put(at int, e entry) {
	q.heap[at] = e
	q.slot[e.id] = int32(at + 1)
}

func (q *Queue) rise(at int, e entry) {
	for at > 0 {
		parent := (at - 1) / 2
		if !e.key.before(q.heap[parent].key) {
			break
		}
		q.put(at, q.heap[parent])
		at = parent
	}
	q.put(at, e)
}

func (q *Queue) sink(at int, e entry) {
	for child := 2*at + 1; child < len(q.heap); child = 2*at + 1 {
		if child+1 < len(q.heap) && q.heap[child+1].key.before(q.heap[child].key) {
			child++
		}
		if !q.heap[child].key.before(e.key) {
			break
		}
		q.put(at, q.heap[child])
		at = child
	}
	q.put(at, e)
}
