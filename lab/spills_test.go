package lab

import (
	"os"
	"testing"

	"nirlab/lab/experiment"
)

// Without split sends, the data of a spill is copied by a move, which reaches only two registers.
// The file is a shrunk random program that spills a value of four.
func TestAWideValueSpillsWithoutSplitSends(t *testing.T) {
	text, err := os.ReadFile("testdata/wide-spill.shader_test")
	if err != nil {
		t.Fatal(err)
	}
	source := experiment.Source{Name: "wide-spill.shader_test", Text: string(text)}
	options := VerifyOptions{Inputs: 2, Width: 32, MiscompilesOnly: true}
	expectNoMiscompile(t, validatingCompiler(t, "ivb", nil).Verify(source, options))
}
