package protocol

import "nirlab/lab/experiment"

// Summary is the reports of a run, as the page shows them. The page does not link package report, for its size.
type Summary struct {
	// Reports has one for each platform, or the one on two logs.
	Reports []Report
	// Similar has a sentence for each run of platforms that the text shows as one.
	Similar []string
	// Covered says in a sentence or a few how much the reports rest on.
	Covered string
	// Worst is the largest harm, for a variant's size, if there is any.
	Worst *Harm
	// UsualFormat is the one in which the command prints the report, unless it is told another.
	UsualFormat string

	// Texts holds the report in each of Layouts. One that would be over LongestReport is empty.
	Texts [len(Layouts)]string `json:"-"`
	// Changes is the JSON of a ChangeTable, or empty if no figure changed.
	Changes string `json:"-"`
}

// Report is what became of a corpus on one platform.
type Report struct {
	// Platform is the chip's name, and Title its heading. A report on two logs has neither.
	Platform, Title string
	// NoVerdict, if nothing could be compared, says why.
	NoVerdict string
	Measures  []Measure
	// Compared counts the variants that both sides have.
	Compared int
	// Unseen lists the variants whose code changed while their figures did not.
	Lost, Gained, Unseen List[Program]
	Coverage             experiment.Coverage
	// Covered says in a sentence how much the report rests on.
	Covered string
	// Complete says that everything was compared.
	Complete bool
	// Caveats says what the figures leave out of the records.
	Caveats []string
	// Rules has the added rules, those that fired first.
	Rules List[AddedRule]
}

// Logs can have millions of lines, so what the page gets of their report is bounded.
const (
	MostListed = 5000
	// MostChanges is for each platform, measure and direction.
	MostChanges   = 25000
	LongestReport = 8 << 20
)

// List is up to MostListed items, of Count.
type List[T any] struct {
	Count int
	Items []T
}

// Program is a shader of a file, or one variant of it, on a platform.
type Program struct {
	Name, Stage string
	Platform    string `json:",omitzero"`
}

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
	Name string
	// Total and Affected are sums before and after, as the report's text has them.
	Total, Affected string
	// Shift is the change of the total, with its sign.
	Shift        string
	Helped, Hurt int
	// Verdict and the 95% intervals of the mean change are empty where the report has none.
	Verdict                         string
	ValueInterval, RelativeInterval [2]float64
}

// Changed reports whether any variant was helped or hurt.
func (m Measure) Changed() bool { return m.Helped+m.Hurt > 0 }

// Harm is a change for the worse.
type Harm struct {
	Program
	// Change is its figures, as the report's text has them.
	Measure, Change string
}

// ChangeTable is every variant that changed. Only ui/web/changes.js reads it.
type ChangeTable struct {
	// Variants are in the order of their names, and then of the run's platforms.
	Variants []Program
	Measures []MeasureChanges
	// First names the measure to show at first.
	First     string
	Platforms []string
}

// MeasureChanges is the variants that changed in one measure.
type MeasureChanges struct {
	Name           string
	HigherIsBetter bool
	// Changes has a variant's place, and its figures before and after. They are in the variants' order.
	Changes [][3]float64
	// Omitted counts the smallest changes, for which there was no room.
	Omitted int
}

// Layout is a form of the report's text, with the command's flags for it.
type Layout struct {
	Title, Format string
	// Short leaves out single shaders, and the measures that did not change.
	Short bool
}

// Layouts lists the forms that the page offers. The first is the command's default.
var Layouts = [...]Layout{
	{"Full report", "full", false},
	CommitLayout: {"Commit message", "full", true},
	{"Brief", "brief", false},
	{"fossil-db", "fossil", false},
	{"ANV", "anv", false},
	{"Markdown", "markdown", true},
}

// CommitLayout is the place in Layouts of the one that commit messages carry.
const CommitLayout = 1
