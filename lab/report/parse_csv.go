package report

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"nirlab/lab/experiment"
)

// csvHeader says what the columns of fossilize-replay's statistics hold. One can recur
// in mid-file, with other columns, and text can lie between rows, so each line is read alone.
type csvHeader struct {
	comma                      string // a spreadsheet may have saved another separator
	database, hash, executable int
	measures                   []string // empty for a column that is no statistic
	buffer                     bufio.Reader
}

var pipelineHash = regexp.MustCompile(`(?i)pipeline[ _-]?hash`)

// parseCSVHeader returns nil for any other line.
func parseCSVHeader(line string) (*csvHeader, error) {
	hasWord := strings.Contains(line, "ash") || strings.Contains(line, "ASH")
	if !hasWord || !pipelineHash.MatchString(line) {
		return nil, nil
	}
	for _, comma := range []string{",", ";", "\t"} {
		h := &csvHeader{comma: comma, database: -1, hash: -1, executable: -1}
		for i, title := range h.cells(line) {
			h.measures = append(h.measures, "")
			switch key := experiment.MeasureKey(title); {
			case key == "database":
				h.database = i
			case key == "pipelinehash":
				h.hash = i
			case key == "executablename":
				h.executable = i
			case strings.Contains(key, "hash") || strings.Contains(key, "duration"):
				// A hash can look like a number, and a compile's duration differs in every run.
			default:
				h.measures[i] = title
			}
		}
		switch {
		case h.hash < 0 || len(h.measures) == 1:
		case h.database < 0:
			return nil, errors.New(`the header has no column "Database"`)
		case h.executable < 0:
			return nil, errors.New(`the header has no column "Executable name"`)
		default:
			return h, nil
		}
	}
	return nil, nil
}

// cells returns none if the line's quotes are wrong.
func (h *csvHeader) cells(line string) []string {
	h.buffer.Reset(strings.NewReader(line))
	reader := csv.NewReader(&h.buffer)
	reader.Comma = rune(h.comma[0])
	reader.TrimLeadingSpace = h.comma != "\t"
	cells, err := reader.Read()
	if err != nil {
		return nil
	}
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	return cells
}

// pipelineRow matches what a title, a total or a message between the rows does not have.
var pipelineRow = regexp.MustCompile(`\.foz"?[,;\t]|[,;\t]"?[0-9a-fA-F]{16}\b`)

func (p *parser) csvRow(line string) error {
	err := p.csvCells(p.header.cells(line))
	if errors.Is(err, errDamaged) && !pipelineRow.MatchString(line) {
		return errNoRecord
	}
	return err
}

func (p *parser) csvCells(cells []string) error {
	h := p.header
	if len(cells) <= max(h.database, h.hash, h.executable) || cells[h.hash] == "" {
		return errDamaged
	}
	// With more cells than titles, there is no telling which belongs to which.
	if slices.ContainsFunc(cells[min(len(cells), len(h.measures)):], func(cell string) bool { return cell != "" }) {
		return errDamaged
	}
	p.record.Name = cells[h.database] + "/" + cells[h.hash]
	p.record.Stage = cells[h.executable]
	for i, measure := range h.measures[:min(len(cells), len(h.measures))] {
		if measure == "" {
			continue
		}
		cell := width.Narrow.String(cells[i]) // an East Asian spreadsheet may have wide digits
		if h.isAmbiguous(cell) {
			return fmt.Errorf("%s is %q, which can be read in two ways; save numbers with no separator of thousands, and with a decimal point", measure, cells[i])
		}
		p.add(measure, cell)
	}
	if len(p.record.Figures) == 0 {
		return errDamaged
	}
	return nil
}

var (
	groupedNumber = regexp.MustCompile(`^\d+([,' \x{202f}’]\d+|\.\d+[.,]\d+)[\d.,' \x{202f}’]*$`)
	// Where semicolons separate cells, a point can separate thousands.
	pointedThousands = regexp.MustCompile(`^[1-9]\d{0,2}\.\d{3}$`)
)

func (h *csvHeader) isAmbiguous(cell string) bool {
	if !strings.ContainsAny(cell, ".,' \u202f’") {
		return false
	}
	return groupedNumber.MatchString(cell) || h.comma == ";" && pointedThousands.MatchString(cell)
}
