package engine

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
)

// BenchmarkEdit is the engine's share of the time from an edit to its statistics.
func BenchmarkEdit(b *testing.B) {
	shader, err := os.ReadFile("../../../build/internal/browser/edited.frag")
	if err != nil {
		b.Fatal(err)
	}
	var e Engine
	for edit := 0; b.Loop(); edit++ {
		text := strings.Replace(string(shader), "EDIT", strconv.Itoa(edit), 1)
		reply := e.Answer(protocol.JSON(protocol.Request{
			Query: protocol.Query{Kind: protocol.Run},
			Experiment: experiment.Experiment{
				Sources:  []experiment.Source{{Name: "edited.frag", Text: text}},
				Platform: "tgl",
				After: experiment.Config{
					Set: map[string]string{"peephole_ffma": "off"},
				},
			},
		}))
		if !strings.Contains(reply, "SIMD16") {
			b.Fatal(reply)
		}
	}
}
