//go:build linux

package main

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

const (
	benchLines = 1_000_000
	// mostReportBytes is what docs/reports.md promises for two such logs.
	mostReportBytes = 400e6
)

// BenchmarkReport runs the command on two logs of a million lines, and reports the peak of its resident memory.
func BenchmarkReport(b *testing.B) {
	for _, bench := range []struct {
		name, format string
		line         func(side, i int) string
	}{
		{"FewChanges", "full", func(side, i int) string {
			seed := i
			if side == 1 && i%100 == 0 {
				seed = -i
			}
			return intelLine(benchName(i/3), []string{"VS SIMD8", "FS SIMD8", "FS SIMD16"}[i%3], seed)
		}},
		{"AllChanged", "full", allChanged},
		{"AllChangedAsJSON", "json", allChanged},
		{"AllLost", "full", func(side, i int) string {
			return intelLine(benchName(i), fmt.Sprint("CS SIMD", 8<<side), i)
		}},
		{"AllChangedInCSV", "fossil", csvLine},
	} {
		b.Run(bench.name, func(b *testing.B) {
			before := writeLog(b, func(i int) string { return bench.line(0, i) })
			after := writeLog(b, func(i int) string { return bench.line(1, i) })
			var peak float64
			for b.Loop() {
				command := exec.Command("nirlab", "report", "--format", bench.format, before, after)
				if err := command.Run(); err != nil {
					b.Fatal(err)
				}
				usage := command.ProcessState.SysUsage().(*syscall.Rusage)
				peak = max(peak, float64(usage.Maxrss)*1024)
				b.ReportMetric((command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds(), "cpu-s")
			}
			b.ReportMetric(peak/1e6, "peak-MB")
			if peak > mostReportBytes {
				b.Errorf("the peak is %.0f MB", peak/1e6)
			}
		})
	}
}

// benchName has about 70 characters.
func benchName(i int) string {
	return fmt.Sprintf("shaders/closed/steam/the-title-of-game-%d/%010d.shader_test", i%997, uint32(i)*2654435761)
}

func allChanged(side, i int) string { return intelLine(benchName(i), "FS SIMD16", 2*i+side) }

func intelLine(name, stage string, seed int) string {
	figure := rand.New(rand.NewPCG(uint64(seed), 0)).IntN
	return fmt.Sprintf("%s - %s shader: %d inst, 0 loops, %d cycles, %d:%d spills:fills, %d sends, "+
		"scheduled with mode top-down, Promoted 0 constants, compacted 21360 to 16528 bytes.",
		name, stage, figure(5000), figure(900_000), figure(50), figure(50), figure(40))
}

func csvLine(side, i int) string {
	if i == 0 {
		return "Database,Pipeline type,Pipeline hash,Executable name,Instructions,Code " +
			"size,SENDs,Cycles,Spills,Fills,Scratch Memory Size,Max live registers"
	}
	figure := rand.New(rand.NewPCG(uint64(i), uint64(side))).IntN
	return fmt.Sprintf("fossils/steam/the-title-of-game-%d.foz,GRAPHICS,%016x,SIMD16 fragment,%d,%d,%d,%d,%d,%d,%d,%d",
		i%997, uint32(i)*2654435761,
		figure(5000), figure(80_000), figure(40), figure(900_000), figure(50), figure(50), figure(4096), figure(128))
}

func writeLog(b *testing.B, line func(int) string) string {
	b.Helper()
	file, err := os.Create(filepath.Join(b.TempDir(), "log"))
	if err != nil {
		b.Fatal(err)
	}
	out := bufio.NewWriter(file)
	for i := range benchLines {
		fmt.Fprintln(out, line(i))
	}
	if err := errors.Join(out.Flush(), file.Close()); err != nil {
		b.Fatal(err)
	}
	return file.Name()
}
