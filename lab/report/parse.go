package report

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"nirlab/lab/experiment"
)

var (
	errNoRecord = errors.New("the line is no record")
	errDamaged  = errors.New("the line starts as a record, and cannot be read as one")
)

// parser reads the lines of one log, in any driver's form.
type parser struct {
	seconds float64
	header  *csvHeader        // the last one of fossil-db's
	record  Record            // each line reuses its Figures
	names   map[string]string // what measureName made of each spelling
	unnamed map[string]int    // for each file, its records so far that name no stage
}

// parse returns a record whose Figures last until the next call.
// It looks for separators from the right, since a path may hold anything.
func (p *parser) parse(line string) (Record, error) {
	p.record = Record{Figures: p.record.Figures[:0]}
	line = plainLine(line)
	var err error
	if head, items, found := cutLast(line, " shader:"); found && strings.Contains(head, " - ") {
		p.record.Name, p.record.Stage, _ = cutLast(head, " - ")
		p.commonItems(items)
	} else if name, items, found := cutLast(line, " - Shader Stats:"); found {
		p.record.Name = name
		p.radeonsiItems(items)
	} else if name, items, found := cutLast(line, " - type:"); found {
		p.record.Name = name
		p.nouveauItems(items)
	} else {
		err = p.otherLine(line)
	}
	if err == nil && len(p.record.Figures) == 0 {
		err = errDamaged
	}
	return p.record, err
}

func (p *parser) otherLine(line string) error {
	if rest, isThread := strings.CutPrefix(line, "Thread "); isThread {
		_, rest, _ = strings.Cut(rest, " took ")
		number, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
		seconds, _ := parseNumber(number)
		p.seconds += seconds
		return errNoRecord
	}
	header, err := parseCSVHeader(line)
	switch {
	case err != nil:
		return err
	case header != nil:
		p.header = header
		return errNoRecord
	case p.header == nil:
		return errNoRecord
	}
	return p.csvRow(line)
}

// commonItems reads "12 inst, 4:6 spills:fills, 80 code size, scheduled with mode lifo".
func (p *parser) commonItems(items string) {
	for items != "" {
		var item string
		item, items = cutItem(items)
		values, measures, _ := strings.Cut(strings.ReplaceAll(item, "\t", " "), " ")
		if values == "scheduled" {
			p.record.Mode = item[strings.LastIndexByte(item, ' ')+1:]
			continue
		}
		measures = strings.TrimSuffix(measures, ".")
		for values != "" && measures != "" {
			var value, measure string
			value, values, _ = strings.Cut(values, ":")
			measure, measures, _ = strings.Cut(measures, ":")
			p.add(measure, value)
		}
	}
}

// cutItem cuts at a comma, but not inside a number: "1,234 inst" must not count as 234.
func cutItem(items string) (item, rest string) {
	for i := range len(items) {
		isInNumber := items[i] == ',' && i > 0 && i+1 < len(items) && isDigit(items[i-1]) && isDigit(items[i+1])
		if items[i] == ',' && !isInNumber {
			return strings.TrimSpace(items[:i]), items[i+1:]
		}
	}
	return strings.TrimSpace(items), ""
}

// radeonsiItems reads "SGPRS: 24 Code Size: 1260 Max Waves: 10 (PS, W64)".
func (p *parser) radeonsiItems(items string) {
	items, suffix, _ := cutLast(items, "(")
	for items != "" {
		var measure, value string
		measure, items, _ = strings.Cut(items, ":")
		value, items, _ = strings.Cut(strings.TrimSpace(items), " ")
		p.add(measure, value)
	}
	if suffix, isWhole := strings.CutSuffix(suffix, ")"); isWhole {
		stage, width, _ := strings.Cut(suffix, ", W")
		p.record.Stage = stage
		p.add(subgroupSize, width)
		return
	}
	// Older releases name no stage, so a file's shaders are told apart by their order.
	if p.unnamed == nil {
		p.unnamed = map[string]int{}
	}
	p.unnamed[strings.Clone(p.record.Name)]++
	p.record.Stage = "#" + strconv.Itoa(p.unnamed[p.record.Name])
}

var nouveauStages = []string{"VS", "TCS", "TES", "GS", "FS", "CS"}

// nouveauItems reads "4, gpr: 12, inst: 30", whose first number is the stage.
func (p *parser) nouveauItems(items string) {
	item, items := cutItem(items)
	stage, err := strconv.Atoi(item)
	if err != nil || stage < 0 || stage >= len(nouveauStages) {
		return
	}
	p.record.Stage = nouveauStages[stage]
	for items != "" {
		item, items = cutItem(items)
		measure, value, _ := strings.Cut(item, ":")
		p.add(measure, strings.TrimSpace(value))
	}
}

// add takes a figure, if the value is a number.
func (p *parser) add(measure, value string) {
	number, isNumber := parseNumber(value)
	if !isNumber {
		return
	}
	name, isKnown := p.names[measure]
	if !isKnown {
		if p.names == nil || len(p.names) > mostMeasures {
			p.names = map[string]string{}
		}
		measure = strings.Clone(measure)
		name = measureName(measure)
		p.names[measure] = name
	}
	if name != "" {
		p.record.Figures = append(p.record.Figures, Figure{name, number})
	}
}

func parseNumber(text string) (float64, bool) {
	if strings.IndexAny(text, digits+"+-.") != 0 {
		return 0, false
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsInf(x, 0) {
		return 0, false
	}
	return x, true
}

const subgroupSize = "Subgroup size"

// commonNames has one name for each measure that drivers and releases name differently, by experiment.MeasureKey.
var commonNames = map[string]string{
	"inst": "instructions", "instrs": "instructions", "instructions": "instructions",
	"instructioncount": "instructions",
	"sends":            "sends", "sendcount": "sends", "sendmessages": "sends",
	"loops": "loops", "loopcount": "loops",
	"cycles": "cycles", "cyclecount": "cycles",
	"spills": "spills", "spillcount": "spills",
	"fills": "fills", "fillcount": "fills",
	"scratchmemorysize": "scratch",
}

func measureName(spelling string) string {
	if name, isCommon := commonNames[experiment.MeasureKey(spelling)]; isCommon {
		return name
	}
	return strings.Join(strings.Fields(spelling), " ")
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func cutLast(text, separator string) (before, after string, found bool) {
	i := strings.LastIndex(text, separator)
	if i < 0 {
		return text, "", false
	}
	return text[:i], text[i+len(separator):], true
}
