package report

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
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

// parseCSVHeader returns nil for any other line.
func parseCSVHeader(line string) (*csvHeader, error) {
	if !strings.Contains(line, "ash") && !strings.Contains(line, "ASH") { // spares most rows the work below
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

// namesAPipeline tells a row from a title, a total or a message between the rows.
func (h *csvHeader) namesAPipeline(line string) bool {
	const hashDigits = 16
	for cell := range strings.SplitSeq(line, h.comma) {
		cell = strings.Trim(cell, `" `)
		isHash := len(cell) == hashDigits && strings.Trim(cell, digits+"abcdefABCDEF") == ""
		if isHash || strings.HasSuffix(cell, ".foz") {
			return strings.Contains(line, h.comma)
		}
	}
	return false
}

func (p *parser) csvRow(line string) error {
	err := p.csvCells(p.header.cells(line))
	if errors.Is(err, errDamaged) && !p.header.namesAPipeline(line) {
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
			return fmt.Errorf("%s is %q, which can be read in two ways; "+
				"save numbers with no separator of thousands, and with a decimal point", measure, cells[i])
		}
		p.add(measure, cell)
	}
	if len(p.record.Figures) == 0 {
		return errDamaged
	}
	return nil
}

// isAmbiguous reports whether a cell is a number whose marks may separate thousands.
func (h *csvHeader) isAmbiguous(cell string) bool {
	const marks = ".,' \u202f’"
	if cell == "" || !isDigit(cell[0]) || strings.Trim(cell, digits+marks) != "" {
		return false
	}
	whole, fraction, _ := strings.Cut(cell, ".")
	// Where semicolons separate cells, a point can separate thousands.
	mayBeThousands := h.comma == ";" && len(fraction) == 3 && len(whole) <= 3 && whole != "0"
	return mayBeThousands || strings.ContainsAny(whole, marks) || strings.ContainsAny(fraction, marks)
}
