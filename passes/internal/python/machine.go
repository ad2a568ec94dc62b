package python

import "fmt"

const (
	// mostDepth bounds calls, expressions and values that lie inside each other.
	// Each level takes up to five of the 6,000 frames that a browser's stack has.
	mostDepth = 1000
	// itemBytes is about what a value takes in a list, and objectBytes what a container takes besides.
	itemBytes   = 24
	objectBytes = 64
	mapBytes    = 384 // of a scope or a dict
)

// machine is one run of some code.
type machine struct {
	steps, mostSteps int
	bytes, mostBytes int // all that was ever made counts, which keeps the verdict apart from the collector
	depth            int
	at               Place  // of the operation in progress
	outerCall        *Place // the call at the top level that is in progress
	builtins         map[string]Value
	imports          map[string]*Object

	fragment *Fragment
	skipped  []*Error
}

func newMachine(steps, bytes int) *machine {
	return &machine{mostSteps: steps, mostBytes: bytes, builtins: builtins}
}

func (m *machine) errorf(format string, args ...any) *Error {
	return &Error{At: m.at, Call: m.outerCall, Text: fmt.Sprintf(format, args...)}
}

func (m *machine) fail(format string, args ...any) { panic(m.errorf(format, args...)) }

func (m *machine) stop(format string, args ...any) {
	err := m.errorf(format, args...)
	err.Final = true
	panic(err)
}

// check fails with the error of a host.
func (m *machine) check(cause error) {
	if cause != nil {
		err := m.errorf("%v", cause)
		err.Cause = cause
		panic(err)
	}
}

func (m *machine) spend(steps int) {
	m.steps += steps
	if m.steps > m.mostSteps {
		m.stop("the script is stopped here, at the limit of %d steps", m.mostSteps)
	}
}

// scan pays for reading some bytes.
func (m *machine) scan(bytes int) {
	const bytesPerStep = 16
	m.spend(bytes / bytesPerStep)
}

// allocate must come before the memory is taken.
func (m *machine) allocate(bytes int) {
	if bytes > m.mostBytes-m.bytes {
		m.stop("the script is stopped here, at the limit of %d MiB of memory", m.mostBytes>>20)
	}
	m.bytes += bytes
}

// allocateMany is allocate for a count that may be anything.
func (m *machine) allocateMany(count int64, bytes int) {
	m.allocate(int(min(max(count, 0), int64(m.mostBytes)+1)) * bytes)
}

// enter takes a step, one level deeper. leave returns from it.
func (m *machine) enter() {
	m.spend(1)
	m.depth++
	if m.depth > mostDepth {
		m.fail("calls and values exceed the limit of %d levels of nesting", mostDepth)
	}
}

func (m *machine) leave() { m.depth-- }

// mustOwn fails unless this run has made what it is about to change.
func (m *machine) mustOwn(owner *machine) {
	if owner != m {
		m.fail("this would change a value of a file that has finished running")
	}
}

// scope holds the names of a module, of a call or of a comprehension.
type scope struct {
	names  map[string]*variable
	parent *scope
	owner  *machine

	isModule, isComprehension bool
	// result is what a call returns. In a generator, it is the list of what it has yielded.
	result Value
	// outer has the scopes of the names that are declared global or nonlocal.
	outer map[string]*scope
}

type variable struct {
	value Value
	at    Place
	// isDefined says that `=` or `def` has named it, and not only a loop.
	isDefined, isRead bool
}

func (m *machine) newScope(parent *scope) *scope {
	m.allocate(mapBytes)
	return &scope{names: map[string]*variable{}, parent: parent, owner: m}
}

// holder returns the scope in which a name has its value, or nil.
func (s *scope) holder(name string) *scope {
	for ; s != nil; s = s.parent {
		if outer := s.outer[name]; outer != nil {
			s = outer
		}
		if s.names[name] != nil {
			return s
		}
	}
	return nil
}

func (s *scope) find(name string) *variable {
	if holder := s.holder(name); holder != nil {
		return holder.names[name]
	}
	return nil
}

func (m *machine) lookUp(name string, s *scope) Value {
	if holder := s.holder(name); holder != nil {
		v := holder.names[name]
		if holder.owner == m {
			v.isRead = true
		}
		return v.value
	}
	if value, isBuiltin := m.builtins[name]; isBuiltin {
		return value
	}
	err := m.errorf("%s is not defined", quoted(name))
	err.Undefined = name
	panic(err)
}

func (m *machine) bind(name string, value Value, s *scope) {
	if outer := s.outer[name]; outer != nil {
		s = outer
	}
	m.mustOwn(s.owner)
	if v := s.names[name]; v != nil {
		v.value = value
		return
	}
	m.allocate(objectBytes)
	s.names[name] = &variable{value: value, at: m.at}
}
