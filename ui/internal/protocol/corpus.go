package protocol

import (
	"encoding/json"
	"strings"

	"nirlab/lab/experiment"
)

// Input is what a corpus report is made from.
type Input int

// The inputs. Each worker of the pool has the files that the user picked.
const (
	BuiltIn Input = iota
	PickedShaders
	PickedLogs
)

// TaskKind says what a worker of the pool is to do.
type TaskKind int

// The kinds, each with the fields of Result that answer it.
const (
	ListPrograms   TaskKind = iota // Names and Warnings
	MeasureProgram                 // Records and Coverage
	ReadProgram                    // Text
	Summarize                      // Summary
)

// Task is a request to a worker of the pool.
type Task struct {
	Kind  TaskKind
	Input Input
	// Program is a place in the list of names.
	Program    int
	Experiment experiment.Experiment `json:",omitzero"`
	Repeats    Repeats               `json:",omitzero"`
	// Defines and IncludeFolders have an entry to a line.
	Defines, IncludeFolders string `json:",omitzero"`
	// Coverage is the sum of the programs' results.
	Coverage experiment.Coverage `json:",omitzero"`
	// Logs names the picked logs, before and after.
	Logs [2]string `json:",omitzero"`
	// Records joins those of all the programs' results, in order.
	Records string `json:"-"`
}

// Result answers a task. With an Error, it holds nothing else.
type Result struct {
	Error    string              `json:",omitzero"`
	Names    []string            `json:",omitzero"`
	Warnings []Warning           `json:",omitzero"`
	Coverage experiment.Coverage `json:",omitzero"`
	Text     string              `json:",omitzero"`
	Summary  *Summary            `json:",omitzero"`
	// Records is a program's statistics on both sides. The page only passes them on, so they travel after the rest.
	Records string `json:"-"`
}

// Warning is about a file that may have compiled all the same.
type Warning struct{ Name, Text string }

// Encode returns the task as it is sent.
func (t Task) Encode() string { return JSON(t) + "\n" + t.Records }

// DecodeTask reads what Encode wrote.
func DecodeTask(message string) (t Task, err error) {
	head, records, _ := strings.Cut(message, "\n")
	t.Records = records
	err = json.Unmarshal([]byte(head), &t)
	return t, err
}

// Encode returns the result as it is sent.
func (r Result) Encode() string { return JSON(r) + "\n" + r.Records }

// DecodeResult reads what Encode wrote. What it cannot read becomes the result's Error.
func DecodeResult(message string) (r Result) {
	head, records, _ := strings.Cut(message, "\n")
	r.Records = records
	if err := json.Unmarshal([]byte(head), &r); err != nil {
		return Result{Error: "the worker's reply could not be read: " + err.Error()}
	}
	return r
}

// Summary is a report as the page shows it. The page does not link package report, for its size.
type Summary struct {
	Measures []Measure
	// Unseen lists the programs whose code changed while their figures did not.
	Lost, Gained, Unseen List[Program]
	// Covered says in a sentence how much the report rests on.
	Covered string
	// Complete says that everything was compared.
	Complete bool
	// Caveats says what the figures leave out of the records.
	Caveats []string
	// Rules has the added rules, those that fired first.
	Rules List[AddedRule]
	// Texts holds the report in each of Layouts. One that would be over LongestReport is empty.
	Texts []string
	// UsualFormat is the one in which the command prints the report, unless it is told another.
	UsualFormat string
}

// Logs can have millions of lines, so what the page gets of their report is bounded.
const (
	MostListed    = 5000
	LongestReport = 8 << 20
)

// List is up to MostListed items, of Count.
type List[T any] struct {
	Count int
	Items []T
}

// Program is a stage of a file, at one SIMD width.
type Program struct{ Name, Stage string }

// AddedRule is what a rule did in the corpus.
type AddedRule struct {
	Side, Text string
	Line       int
	// Place and Outcome are in the words of the report's text.
	Place, Outcome, Idle string
	Shaders              List[Site]
}

// Site is a shader in which a rule fired. Its stage has no width.
type Site struct {
	Program
	Fired int
}

// Measure is what became of one statistic.
type Measure struct {
	Name           string
	HigherIsBetter bool
	// Total and Affected are sums before and after, as the report's text has them.
	Total, Affected string
	Helped, Hurt    List[Change]
	// Verdict and the 95% intervals of the mean change are empty where the report has none.
	Verdict                         string
	ValueInterval, RelativeInterval [2]float64
}

// Changed reports whether any program was helped or hurt.
func (m Measure) Changed() bool { return m.Helped.Count+m.Hurt.Count > 0 }

// Change is one program's change in one measure.
type Change struct {
	Program
	Before, After float64
}

// Layout is a form of the report's text, with the command's flags for it.
type Layout struct {
	Title, Format string
	// Short leaves out single shaders, and the measures that did not change.
	Short bool
}

// Layouts lists the forms that the page offers. The first is the command's default.
var Layouts = []Layout{
	{"Full report", "full", false},
	{"Summary", "full", true},
	{"Brief", "brief", false},
	{"fossil-db", "fossil", false},
	{"ANV", "anv", false},
	{"Markdown", "markdown", true},
}
