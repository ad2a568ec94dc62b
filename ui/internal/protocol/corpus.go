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
	MeasureProgram                 // Records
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
	// Platforms lists the chips that the experiment is put on.
	Platforms []string `json:",omitzero"`
	// Defines and IncludeFolders have an entry to a line.
	Defines, IncludeFolders string `json:",omitzero"`
	// Coverage lists the programs that gave no records.
	Coverage experiment.Coverage `json:",omitzero"`
	// Logs names the picked logs, before and after.
	Logs [2]string `json:",omitzero"`
	// Records joins those of all the programs' results, in order.
	Records string `json:"-"`
}

// Result answers a task. With an Error, it holds nothing else but, in place of a summary, the Coverage.
type Result struct {
	Error    string              `json:",omitzero"`
	Names    []string            `json:",omitzero"`
	Warnings []Warning           `json:",omitzero"`
	Coverage experiment.Coverage `json:",omitzero"`
	Text     string              `json:",omitzero"`
	Summary  *Summary            `json:",omitzero"`
	// Records is a program's statistics on both sides of each platform. The page only passes them on.
	Records string `json:"-"`
}

// longTexts are those that the page does not look into. Decoding them would hold it up, so they travel after the rest.
func (r *Result) longTexts() []*string {
	texts := []*string{&r.Records}
	if r.Summary != nil {
		texts = append(texts, &r.Summary.Changes)
		for i := range r.Summary.Texts {
			texts = append(texts, &r.Summary.Texts[i])
		}
	}
	return texts
}

// resultHead is the first line of a result as it is sent.
type resultHead struct {
	Result
	Lengths []int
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
func (r Result) Encode() string {
	head := resultHead{Result: r}
	var tail strings.Builder
	for _, text := range r.longTexts() {
		valid := strings.ToValidUTF8(*text, "\ufffd") // or the browser would do so, and change its length
		head.Lengths = append(head.Lengths, len(valid))
		tail.WriteString(valid)
	}
	return JSON(head) + "\n" + tail.String()
}

// DecodeResult reads what Encode wrote. What it cannot read becomes the result's Error.
func DecodeResult(message string) Result {
	line, tail, _ := strings.Cut(message, "\n")
	var head resultHead
	if err := json.Unmarshal([]byte(line), &head); err != nil {
		return Result{Error: "the worker's reply could not be read: " + err.Error()}
	}
	for i, text := range head.longTexts() {
		*text, tail = tail[:head.Lengths[i]], tail[head.Lengths[i]:]
	}
	return head.Result
}
