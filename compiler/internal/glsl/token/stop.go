package token

import "fmt"

// Stop is why the work on a source ended early.
type Stop struct {
	At          Pos
	Text        string
	Unsupported bool // the source may be valid, but nirlab lacks something that it uses
}

// Fatalf ends the enclosing Run with an error that makes going on pointless,
// such as a limit.
func Fatalf(at Pos, format string, args ...any) {
	panic(&Stop{At: at, Text: fmt.Sprintf(format, args...)})
}

// Unsupported ends the enclosing Run at the use of something that nirlab does
// not implement.
func Unsupported(at Pos, what string) {
	panic(&Stop{At: at, Text: "nirlab does not support " + what, Unsupported: true})
}

// Run calls work, and returns what stopped it or nil.
func Run(work func()) (stop *Stop) {
	defer func() {
		cause := recover()
		stop, _ = cause.(*Stop)
		if cause != nil && stop == nil {
			panic(cause)
		}
	}()
	work()
	return nil
}
