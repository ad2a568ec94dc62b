// Package protocol is what the page asks of the engine, and what it gets back.
//
// Every request carries the whole experiment, less the long texts that its worker has,
// so a new worker can take over from a dead one at any point. Both ends are built together: nothing here is
// stored, and nothing is versioned.
package protocol

import (
	"encoding/json"
	"strings"

	"nirlab/lab/experiment"
	"nirlab/lab/snapshot"
)

// Side is one of the two configurations of an experiment.
type Side int

// The sides.
const (
	Before Side = iota
	After
)

// Sides lists both sides.
var Sides = [...]Side{Before, After}

func (s Side) String() string { return [...]string{"before", "after"}[s] }

// Other returns the opposite side.
func (s Side) Other() Side { return Before + After - s }

// Of returns this side's configuration.
func (s Side) Of(e *experiment.Experiment) *experiment.Config {
	if s == Before {
		return &e.Before
	}
	return &e.After
}

// Kind says what a query is for.
type Kind string

// The kinds, each with the field of Reply that answers it.
const (
	Catalogue Kind = "catalogue"  // Catalogue
	Run       Kind = "run"        // Results, and Outcomes with steps and rules; the IR is validated
	Figures   Kind = "figures"    // Outcomes on Query.Platform, with statistics only
	Listing   Kind = "listing"    // Changes and Rows
	Text      Kind = "text"       // Text: the IR at Query.New, as the editor takes it
	Parting   Kind = "parting"    // Parting, or else Text says why there is none
	Profile   Kind = "profile"    // Profiles
	Check     Kind = "check"      // Checks
	CountBase Kind = "count-base" // BaseCounts
	BaseRules Kind = "base-rules" // BaseRules
	Verify    Kind = "verify"     // Verifications
	Draw      Kind = "draw"       // Pictures
	Uniforms  Kind = "uniforms"   // Uniforms, which are a drawing's
	Story     Kind = "story"      // Story, of Query.Value at Query.New
)

// Place is a program as one step left it. Step counts the stage's steps, and
// goes on through the variant's. The zero Place is no program.
type Place struct {
	Side           Side
	Stage, Variant string
	Step           int
}

// Exists reports whether the place names a program.
func (p Place) Exists() bool { return p.Stage != "" }

// Query is a question about an experiment.
type Query struct {
	Kind Kind
	// Platform, if set, is that of both sides.
	Platform string
	// Old and New are the programs in question. A listing of both is a diff.
	Old, New Place
	// OnlyChanges leaves out the unchanged lines of a diff.
	OnlyChanges bool
	// Loose takes lines that differ only in numbering as the same.
	Loose bool
	// Focus is a source line whose first change the viewer should go to, or 0.
	Focus int
	// Rules and Base tell questions about the side New.Side apart, where an answer outlasts other edits.
	// They are not sent.
	Rules, Base string `json:"-"`
	// First is the number of the rule that a check starts at.
	First int
	// Value is the number of one in the IR.
	Value int
	// Search picks among the base's rules.
	Search string
	// Uniforms gives a drawing's uniforms, a NAME=VALUES line for each.
	Uniforms string
}

// Request is a query with the experiment that it is about.
type Request struct {
	Query
	Experiment experiment.Experiment
	Repeats    Repeats
}

// PipelineFault is the place in a side's order of passes that keeps it from running.
type PipelineFault struct {
	Side Side
	experiment.Diagnostic
}

// Reply answers a request. With an Error, it holds nothing else but any Fault.
type Reply struct {
	Error     string                `json:",omitzero"`
	Fault     *PipelineFault        `json:",omitzero"`
	Catalogue *experiment.Catalogue `json:",omitzero"`
	Outcomes  [2]experiment.Outcome `json:",omitzero"`
	Results   snapshot.Results      `json:",omitzero"`
	Changes   Changes               `json:",omitzero"`
	Text      string                `json:",omitzero"`
	// Parting is the first step whose result the other side does not share, if there is one.
	Parting       Place                      `json:",omitzero"`
	Profiles      [2]Pressure                `json:",omitzero"`
	Checks        []experiment.RuleCheck     `json:",omitzero"`
	Unchecked     int                        `json:",omitzero"` // the rules after those
	BaseCounts    *BaseCounts                `json:",omitzero"`
	BaseRules     List[BaseRule]             `json:",omitzero"`
	Verifications [2]experiment.Verification `json:",omitzero"`
	Pictures      *Pictures                  `json:",omitzero"`
	Uniforms      []experiment.Uniform       `json:",omitzero"`
	Story         []experiment.ValueChange   `json:",omitzero"`

	// Rows is the JSON of a Rows. It can be large and only the viewer reads it,
	// so it travels after the rest, and the page's Go code never decodes it.
	Rows string `json:"-"`
}

// Encode returns the reply as it is sent.
func (r *Reply) Encode() string { return JSON(r) + "\n" + r.Rows }

// DecodeReply reads what Encode wrote. What it cannot read becomes the reply's Error.
func DecodeReply(message string) *Reply {
	head, rows, _ := strings.Cut(message, "\n")
	reply := &Reply{Rows: rows}
	if err := json.Unmarshal([]byte(head), reply); err != nil {
		return &Reply{Error: "The engine's reply could not be read: " + err.Error()}
	}
	return reply
}

// JSON encodes a value made of strings, integers and their containers, which cannot fail.
func JSON(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}
