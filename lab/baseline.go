package lab

import (
	"encoding/json"

	"nirlab/internal/ir"
	"nirlab/lab/experiment"
	"nirlab/lab/report"
)

// baseline is all that a cache holds of one source on one side.
type baseline struct {
	Statistics Statistics
	Records    []report.Record
	Firings    []ShaderFirings `json:",omitzero"`
	// Ops is nil if the source did not get as far as the back end.
	Ops []ir.Op
}

// Baseline measures a source, and returns the result as a line of text for Recall. It needs a Cache.
func (c *Compiler) Baseline(source experiment.Source) string {
	m := c.measureWithCache(source)
	b := baseline{Statistics: m.Statistics, Records: m.Records, Firings: m.Firings}
	if m.ops != nil {
		b.Ops = []ir.Op{}
		for op, seen := range m.ops {
			if seen {
				b.Ops = append(b.Ops, ir.Op(op))
			}
		}
	}
	line, _ := json.Marshal(b) // figures are finite, and the rest is strings and integers
	return string(line)
}

// Recall puts a Baseline into the Cache, which spares this side the source, and any other side that adds only
// rules which cannot match there. The caller vouches that it is of the same source, configuration and build.
func (c *Compiler) Recall(source experiment.Source, line string) error {
	key := c.figuresKey(keyOf(source), c.keys.rules)
	if _, known := fetch[measured](&c.Cache.figures, key); known {
		return nil
	}
	var b baseline
	if err := json.Unmarshal([]byte(line), &b); err != nil {
		return err
	}
	m := measured{Statistics: b.Statistics}
	m.Records = b.Records
	m.Firings = b.Firings
	if b.Ops != nil {
		m.ops = new(ir.OpSet)
		for _, op := range b.Ops {
			m.ops[op] = true
		}
	}
	c.Cache.figures.keep(key, m, m.bytes())
	return nil
}
