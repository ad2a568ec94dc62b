package report

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
)

func mustRead(t *testing.T, text string) *Table {
	t.Helper()
	table, err := Read(iotest.OneByteReader(strings.NewReader(text)))
	if err != nil {
		t.Fatal(err)
	}
	return table
}

// unpack gives a table's records, one to a line.
func unpack(table *Table) string {
	var lines []string
	for i := range int32(table.Len()) {
		line := table.key(i).Name + "|" + table.stage(i)
		for _, figure := range table.appendFigures(nil, i) {
			line += fmt.Sprintf("|%s=%v", table.measures[figure.measure], figure.value)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

const csvTitles = "Database,Pipeline type,Pipeline hash,Executable name,"

func TestEveryFormOfRecord(t *testing.T) {
	for _, test := range []struct{ name, log, want string }{
		{"measures of several words", "a - FS shader: 7 instrs, 34 code size, 1:2 spills:fills, 2 preamble inst",
			"a|FS|instructions=7|code size=34|spills=1|fills=2|preamble inst=2"},
		{"Intel's remarks",
			"a - VS SIMD8 shader: 3 inst, scheduled with mode lifo, Promoted 2 constants, compacted 64 to 48 bytes.",
			"a|VS SIMD8|instructions=3"},
		{"fractions", "a - FS shader: 0.33 cycles, -1 bias, 5000000000 bytes", "a|FS|cycles=0.33|bias=-1|bytes=5e+09"},
		{"a number with a comma", "a - FS shader: 1,234 inst,2 loops", "a|FS|loops=2"},
		{"colours", "\x1b[1;32ma\x1b(B\x1b[m - FS shader: \x1b[31m7\x1b[0m inst\x1b[K", "a|FS|instructions=7"},
		{"a terminal's link", "\x1b]8;;file:///a\x1b\\a\x1b]8;;\a - FS shader: 7 inst", "a|FS|instructions=7"},
		{
			"a progress display",
			"  1/2\ra - FS shader: 7 inst\r\nb - FS shader: 8 inst\r",
			"a|FS|instructions=7\nb|FS|instructions=8",
		},
		{
			"time stamps",
			"2026-01-02T03:04:05.678Z a - FS shader: 7 inst\n[03:04:06] b - FS shader: 8 inst",
			"a|FS|instructions=7\nb|FS|instructions=8",
		},
		{
			"names that could be part of a time stamp",
			"2026-01-02 03:04:05 12 - FS shader: 7 inst\n1 2 - FS shader: 8 inst",
			"12|FS|instructions=7\n1 2|FS|instructions=8",
		},
		{
			"joined files",
			"\ufeffa - FS shader: 7 inst\n\ufeffb - FS shader: 8 inst",
			"a|FS|instructions=7\nb|FS|instructions=8",
		},
		{
			"nouveau",
			"a - type: 1, gpr: 4\na - type: 3, gpr: 5\na - type: 4, gpr: 6, inst: 9",
			"a|TCS|gpr=4\na|GS|gpr=5\na|FS|gpr=6|instructions=9",
		},
		{
			"radeonsi",
			"a - Shader Stats: VGPRS: 48 Code Size: 1260 Max Waves: 10 (PS, W64)",
			"a|PS|VGPRS=48|Code Size=1260|Max Waves=10|Subgroup size=64",
		},
		{
			"radeonsi with no stage",
			"a - Shader Stats: VGPRS: 4\nb - Shader Stats: VGPRS: 5\na - Shader Stats: VGPRS: 6",
			"a|#1|VGPRS=4\nb|#1|VGPRS=5\na|#2|VGPRS=6",
		},
		{"fossil-db, with a header that recurs",
			csvTitles + "Instruction Count,SEND Count\na.foz,COMPUTE,b2,compute,30,9\n" +
				csvTitles + "SENDs,Instructions\nc.foz,COMPUTE,d4,compute,2,10\n",
			"a.foz/b2|compute|instructions=30|sends=9\nc.foz/d4|compute|sends=2|instructions=10"},
		{"fossil-db's other columns",
			csvTitles + "Source hash,PSO duration (ns),Scheduler,Cycles\n" +
				"\"a,b.foz\",COMPUTE,b2,compute,12e4,5000,top-down,70\n",
			"a,b.foz/b2|compute|cycles=70"},
		{
			"a spreadsheet",
			"Run 3;;;\nDATABASE;pipeline_hash;Executable name;Spills\n;;;\na.foz;b2;compute;３\nTotal;;;3\n",
			"a.foz/b2|compute|spills=3",
		},
	} {
		table := mustRead(t, test.log)
		if got := unpack(table); got != test.want || table.damaged.Count > 0 {
			t.Errorf("%s: got %q and %v, want %q", test.name, got, table.damaged, test.want)
		}
		var parsed Table
		parsed.Add(ParseLog(test.log).Records...)
		if got := unpack(&parsed); got != test.want {
			t.Errorf("%s: ParseLog gives %q, want %q", test.name, got, test.want)
		}
	}
}

func TestUnreadableLogs(t *testing.T) {
	var manyMeasures strings.Builder
	for i := range mostMeasures + 1 {
		fmt.Fprintf(&manyMeasures, "a - FS shader: 1 m%d\n", i)
	}
	for log, want := range map[string]string{
		"void main() {}": "has no line of the form",
		csvTitles + "Cycles\r\na.foz,COMPUTE,b2,compute,\"4,000\"":         `line 2: Cycles is "4,000"`,
		"Database;Pipeline hash;Executable name;Cycles\na.foz;b2;vs;4.000": `line 2: Cycles is "4.000"`,

		"Database,Pipeline hash,Cycles\na.foz,b2,4": `line 1: the header has no column "Executable name"`,
		"\n" + strings.Repeat("x", lineBytes+1):     "line 2 is longer",
		manyMeasures.String():                       "different measures",
	} {
		if _, err := Read(strings.NewReader(log)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := Read(iotest.ErrReader(iotest.ErrTimeout)); !errors.Is(err, iotest.ErrTimeout) {
		t.Errorf("got %v", err)
	}
}

func TestLoneCarriageReturnsEndLinesOfALargeLog(t *testing.T) {
	const line = "a - FS shader: 7 inst\r"
	const lines = 2 * lineBytes / len(line)
	if table, err := Read(bytes.NewReader(bytes.Repeat([]byte(line), lines))); err != nil || table.Len() != lines {
		t.Errorf("got %v", err)
	}
}

func TestIsLog(t *testing.T) {
	for text, want := range map[string]bool{
		"ATTENTION: default value overridden\na - FS shader: 7 inst":    true,
		"a - Shader Stats: VGPRS: 48 (PS, W64)":                         true,
		csvTitles + "Cycles\na.foz,COMPUTE,b2,compute,4":                true,
		"// a - FS shader: 7 inst\nout vec4 colour;":                    false,
		"/*\na - FS shader: 7 inst\n*/":                                 false,
		"# a - FS shader: 7 inst\n(('iadd', a, 0), a),":                 false,
		"[require]\n[test]\na - FS shader: 7 inst":                      false,
		"float shade(float a, float b) { return a - b; } // shader: 1 ": false,
		"": false,
	} {
		if IsLog(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func TestATableKeepsEveryRecord(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var table Table
	var records []Record
	for i := range 3*textsPerBlock + 1 {
		record := Record{
			Key:  Key{fmt.Sprint("./a//", i/2), fmt.Sprint("SIMD", i%3)},
			Mode: fmt.Sprint(i % 2),
			Code: random.Uint64N(2),
		}
		for _, measure := range random.Perm(200)[:1+random.IntN(4)] {
			value := []float64{0, 127, 1 << 53, random.NormFloat64(), float64(random.Uint32())}[random.IntN(5)]
			record.Figures = append(record.Figures, Figure{fmt.Sprint("m", measure), value})
		}
		records = append(records, record)
		table.Add(record)
	}
	for i := range int32(len(records)) {
		got := Record{Key: table.key(i), Mode: table.mode(i), Code: table.compiledAt(i).code}
		for _, figure := range table.appendFigures(nil, i) {
			got.Figures = append(got.Figures, Figure{table.measures[figure.measure], figure.value})
		}
		if !reflect.DeepEqual(got, records[i]) {
			t.Fatalf("got %+v, want %+v", got, records[i])
		}
	}
}
