package worst

import (
	"strings"

	"nirlab/internal/limits"
)

// Snapshot is JSON for the endpoint. Its title starts with an @, which a caller replaces to get different ones.
type Snapshot struct {
	Name, JSON string
}

func snapshot(name, title, experiment, rest string) Snapshot {
	head := `{"version":1,"engine":"0.1.0","title":"@` + title + `",`
	return Snapshot{name, head + `"experiment":{"platform":"tgl",` + experiment + "}" + rest + "}"}
}

const (
	oneSource = `"sources":[{"name":"a.frag","text":""}]`
	// room is what a snapshot has for its one large part.
	room = limits.SnapshotBytes - 1024
)

// fill repeats a text up to some length.
func fill(bytes int, text string) string { return strings.Repeat(text, bytes/len(text)) }

// Snapshots returns those to post. The benchmark also puts each in the store, as a release with wider limits may have.
func Snapshots() []Snapshot {
	const mostPrograms, mostSwitches = 64, 1024
	measures := func(value string) string {
		first := `{"program":"p","measures":[{"name":"` + fill(room/3, "<") + `","value":` + value + `}]}`
		return "[" + first + each(mostPrograms-1, `,{"program":"p@`+value+`","measures":[]}`) + "]"
	}
	switches := func(side string) string {
		return `{"set":{` + each(mostSwitches-1, `"`+side+`@":"`+fill(room/2/mostSwitches-20, "&")+`",`) + `"z":""}}`
	}
	mostValues := list(limits.SnapshotValues/2-10, `{"text":"`+fill(280, " ")+`"}`)
	longestMeasures := `,"results":{"before":` + measures("1") + `,"after":` + measures("2") + "}"
	return []Snapshot{
		snapshot("longest source", "", `"sources":[{"name":"a.frag","text":"`+fill(room, " ")+`"}]`, ""),
		snapshot("most escapes", "", `"sources":[{"name":"a.frag","text":"`+fill(room, `\n`)+`"}]`, ""),
		snapshot("longest title", fill(room, "<"), oneSource, ""),
		snapshot("empty sources", "", `"sources":[`+fill(room, "{},")+"{}]", ""),
		snapshot("most sources", "", `"sources":[`+fill(room, `{"name":"","text":""},`)+"{}]", ""),
		snapshot("most values", "", `"sources":[`+mostValues+"]", ""),
		snapshot("largest view", "", oneSource, `,"view":{`+each(600_000, `"@":"",`)+`"z":""}`),
		snapshot("longest switches", "", oneSource+`,"before":`+switches("a")+`,"after":`+switches("b"), ""),
		snapshot("longest measures", "", oneSource, longestMeasures),
		snapshot("longest report", "", oneSource, `,"results":{"corpus":{"report":"`+fill(room, `total <\n`)+`"}}`),
	}
}
