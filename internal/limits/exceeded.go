package limits

import "fmt"

// Exceeded is a limit that stopped some work. Storage that any pass may add to
// panics with one before it grows, so that no pass can forget to check.
type Exceeded struct {
	Limit int
	Unit  string
}

func (e *Exceeded) Error() string { return fmt.Sprintf("the limit of %d %s", e.Limit, e.Unit) }

// Enforce ends the work that Within runs, if a count is over its limit.
func Enforce(count, limit int, unit string) {
	if count > limit {
		panic(&Exceeded{limit, unit})
	}
}

// Within runs work, and returns the limit that ended it, or nil. What such work was changing is unfit for use.
func Within(work func()) (exceeded *Exceeded) {
	defer func() {
		cause := recover()
		exceeded, _ = cause.(*Exceeded)
		if cause != nil && exceeded == nil {
			panic(cause)
		}
	}()
	work()
	return nil
}
