package python

import (
	"os"
	"strings"
	"sync"
	"testing"
)

var firstLine = Place{Line: 1}

func read(tb testing.TB, name string) string {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

func TestAScriptPrintsWhatPythonPrints(t *testing.T) {
	want := strings.Split(strings.TrimSpace(read(t, "language.out")), "\n")
	printed := 0
	module := NewModule(nil, nil)
	module.Set("print", Func("print", 1, func(args []Value) (Value, error) {
		if args[0] != want[printed] {
			t.Errorf("\n got %s\nwant %s", args[0], want[printed])
		}
		printed++
		return None, nil
	}))
	if err := module.Run(read(t, "language.py"), firstLine); err != nil || printed != len(want) {
		t.Errorf("%d of %d lines, and then %v", printed, len(want), err)
	}
}

var faultyScripts = map[string]string{
	"x = (1,\n2":                  "line 1: this `(` is never closed",
	"x = 1\ny = 'a\n":             "line 2: this quote is never closed",
	"x = 1 2":                     "line 1: expected the end of the line, not `2`",
	"x = [(1, 2)\n(3, 4)]":        "line 2: expected `,` or `]`, not `(`",
	"x = 1 +\n2":                  "line 1: expected a value, not the end of the line",
	"x = 1\n  y = 2":              "line 2: this line is indented",
	"if 1:\nx = 1":                "line 1: `if` needs indented lines",
	"if 1:\n    x = 1\n  y = 2":   "line 3: the indentation of this line matches no block",
	"x = 017":                     "line 1: `017` is not a number",
	"f() = 1":                     "line 1: only a name",
	"break":                       "line 1: `break` is outside a loop",
	"x = f'{1'":                   "line 1: a `{` in this string is never closed",
	"\nx = f'{y}'":                "line 2: `y` is not defined",
	"try:\n  pass":                "line 1: nirlab's Python has no `try`",
	"import os":                   "line 1: nirlab's Python has no module `os`",
	"from math import erf":        "line 1: `math` has no `erf`",
	"x = [1,\n[2][1]]":            "line 2: a list of length 1 has no item 1",
	"{}['k']":                     "line 1: the dict has no key `'k'`",
	"{[]: 1}":                     "line 1: a list cannot be a key",
	"'a' + 1":                     "line 1: `+` cannot stand between a str and an int",
	"(1,)[0] = 2":                 "line 1: the items of a tuple cannot be changed",
	"x, y = 1, 2, 3":              "line 1: cannot unpack 3 values into 2",
	"'{}{}'.format(1)":            "line 1: `format` gets no argument `1`",
	"'%s' % (1, 2)":               "line 1: there are more values than `%` signs",
	"def f(x): pass\nf()":         "line 2: `f` needs the argument `x`",
	"def f(x): pass\nf(1, y=2)":   "line 2: `f` has no parameter `y`",
	"sorted([], order=1)":         "line 1: `sorted` has no parameter `order`",
	"assert 1 > 2, 'why'":         "line 1: this assertion fails: `why`",
	"raise ValueError('no')":      "line 1: the script raises `no`",
	"import math\nmath.sqrt(-1)":  "line 2: the result is no finite number",
	"1.0 / 0":                     "line 1: division by zero",
	"1 << 99999999999":            "line 1: the result exceeds the limit of 4096 bits",
	"9 ** 9 ** 9":                 "line 1: the result exceeds the limit of 4096 bits",
	"def f(): f()\nf()":           "line 1: calls and values exceed the limit of 1000 levels",
	"x = []\nx.append(x)\nstr(x)": "line 3: calls and values exceed the limit of 1000 levels",

	"import struct\nstruct.pack('B', 256)":  "line 2: `256` does not fit its field",
	"x = " + strings.Repeat("-", 300) + "1": "line 1: this exceeds the limit of 200 levels",
	"x = 1" + strings.Repeat("+1", 2000):    "line 1: calls and values exceed the limit",

	"x = 1\nwhile x:\n  pass":     "line 2: the script is stopped here, at the limit of 100000 steps",
	"-.5 in range(1 << 60)":       "line 1: the script is stopped here, at the limit of 100000 steps",
	"x = 'a'\nwhile 1:\n  x += x": "line 3: the script is stopped here, at the limit of 4 MiB",
	"[0] * (1 << 60)":             "line 1: the script is stopped here, at the limit of 4 MiB",
	"f'{1:99999999999999999999}'": "line 1: the script is stopped here, at the limit of 4 MiB",

	"from itertools import product as p\np('ab', repeat=99)":       "line 2: the script is stopped here",
	"x = y = 0\nfor i in range(99): x, y = (x, x), (y, y)\nx == y": "line 3: the script is stopped here",
}

// briefModule has a small budget.
func briefModule() *Module {
	module := NewModule(nil, nil)
	module.machine.mostSteps, module.machine.mostBytes = briefSteps, briefBytes
	return module
}

func TestAnErrorNamesItsLineAndCause(t *testing.T) {
	for script, want := range faultyScripts {
		if err := briefModule().Run(script, firstLine); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %s", script, err, want)
		}
	}
}

func TestAFinishedModuleCannotBeChanged(t *testing.T) {
	module := NewModule(nil, nil)
	const script = `
seen, table, once, count = [], {}, iter('ab'), 0
def is_pure(x): return [*seen, x] == [1] and {**table, x: x}
def appends(x): seen.append(x)
def stores(x): table[x] = x
def advances(x): next(once)
def counts(x):
    global count
    count += 1
`
	if err := module.Run(script, firstLine); err != nil {
		t.Fatal(err)
	}
	var calls sync.WaitGroup
	for _, name := range []string{"is_pure", "is_pure", "appends", "stores", "advances", "counts"} {
		calls.Go(func() {
			holds, err := Test(module.Get(name).(*Function), int64(1))
			isRefused := err != nil && strings.Contains(err.Text, "has finished running")
			if holds != (name == "is_pure") || holds == isRefused {
				t.Errorf("%s: got %v, %v", name, holds, err)
			}
		})
	}
	calls.Wait()
}

// FuzzRun checks that any text ends without a panic, as a file and as a fragment, and that an error has a line of it.
func FuzzRun(f *testing.F) {
	for script := range faultyScripts {
		f.Add(script)
	}
	const imports = "import functools, itertools as it, math, struct\nsize, name, items, table = 32, 'a', [1], {1: 2}\n"
	for paragraph := range strings.SplitSeq(read(f, "language.py"), "\nshow") {
		f.Add(imports + paragraph)
	}
	f.Fuzz(func(t *testing.T, text string) {
		fragment := Fragment{Loose: func(Value, Place) {}, Assigning: func(string, Place) {}}
		errors := briefModule().RunFragment(text, firstLine, fragment)
		for _, err := range append(errors, briefModule().Run(text, firstLine)) {
			if err != nil && (err.At.Line < 1 || int(err.At.Line) > 1+strings.Count(text, "\n")) {
				t.Error(err)
			}
		}
	})
}
