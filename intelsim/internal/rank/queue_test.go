package rank

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestIDsLeaveInOrderOfTheirLastKey(t *testing.T) {
	const n = 300
	random := rand.New(rand.NewPCG(1, 2))
	var q Queue
	q.Reset(n)
	major := make([]uint64, n)
	var want []int32
	for range 4 * n {
		id := random.Int32N(n)
		if !q.Has(id) {
			want = append(want, id)
		}
		major[id] = random.Uint64N(20)
		q.Set(id, Key{major[id], uint64(id)})
	}
	slices.SortFunc(want, func(a, b int32) int { return cmp.Or(cmp.Compare(major[a], major[b]), cmp.Compare(a, b)) })
	var got []int32
	for q.Len() > 0 {
		got = append(got, q.Pop())
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
	if slices.ContainsFunc(want, q.Has) {
		t.Error("an id is still marked as waiting")
	}
}
