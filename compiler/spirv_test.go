package compiler

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nirlab/internal/ir"
	"nirlab/internal/limits"
	"nirlab/internal/spirv/spirvtest"
)

const square = "OpLoad 4 20 7\nOpFMul 4 21 20 20\nOpStore 8 21\nOpReturn"

func listings(tb testing.TB) (texts []string) {
	tb.Helper()
	paths, _ := filepath.Glob("testdata/spirv/*.spvlist")
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		texts = append(texts, string(data))
	}
	return append(texts, spirvtest.Fragment("", square))
}

func TestEitherByteOrderGivesWhatTheListingDoes(t *testing.T) {
	for _, listing := range listings(t) {
		if strings.Count(listing, "\nmodule ") > 1 { // a file holds one
			continue
		}
		_, little := describe(t, "a.spv", string(spirvtest.File(t, listing, binary.LittleEndian)))
		_, big := describe(t, "a.spv", string(spirvtest.File(t, listing, binary.BigEndian)))
		if _, want := describe(t, "a", listing); want == "" || little != want || big != want {
			t.Errorf("got\n%s\nand\n%s\nwant\n%s", little, big, want)
		}
		if _, again := describe(t, "printed", little); again != little {
			t.Errorf("the printed IR reads back as:\n%s", again)
		}
	}
}

func TestNoContractionAndOpLine(t *testing.T) {
	listing := spirvtest.Fragment("OpDecorate 21 42\nOpString 30 \"a.hlsl\"", "OpLine 30 77 0\n"+square)
	program, diagnostics := Compile("a.spv", string(spirvtest.File(t, listing, binary.LittleEndian)))
	if program == nil {
		t.Fatal(diagnostics)
	}
	s := program.Shaders[0]
	for v := range s.All() {
		if in := s.At(v); in.Op == ir.OpFMul && in.Flags == ir.Exact && in.Line == 77 {
			return
		}
	}
	t.Errorf("no exact fmul is at line 77:\n%s", program)
}

func TestExtensionsOfSPIRV(t *testing.T) {
	const (
		demote  = "OpDemoteToHelperInvocation\n"
		ballots = "OpCapability 4423\nOpConstant 5 30 3"
		load    = "OpLoad 4 20 7\n"
	)
	for _, test := range []struct{ declarations, code, want string }{
		{"OpCapability 4465\nOpCapability 4466\nOpExecutionMode 1 4461 32", square, "fmul.sz.inf.nan "},
		{"OpCapability 5379", demote + "OpIsHelperInvocationEXT 6 20\nOpReturn", "@is_helper_invocation"},
		{ballots, load + "OpSubgroupReadInvocationKHR 4 21 20 30\nOpReturn", "@read_invocation"},
		{ballots, load + "OpSubgroupFirstInvocationKHR 4 21 20\nOpReturn", "@read_first_invocation"},
		{"OpExtInstWithForwardRefsKHR 2 30 31 1", square, "fmul "},
	} {
		expectCode(t, "a", spirvtest.Fragment(test.declarations, test.code), test.want)
	}
}

func TestSpecialization(t *testing.T) {
	const squared = "OpDecorate 30 1 5\nOpSpecConstant 5 30 3\nOpSpecConstantOp 5 31 132 30 30"
	listing := spirvtest.Fragment(squared, "OpConvertSToF 4 20 31\nOpStore 8 20\nOpReturn")
	expectCode(t, "a", listing, "(9.0)")
	expectCode(t, "a", listing+"specialize 5 4\n", "(16.0)")
}

func TestFaultsInAModuleAreNamed(t *testing.T) {
	whole := string(spirvtest.File(t, spirvtest.Fragment("", square), binary.LittleEndian))
	for input, want := range map[string]string{
		whole[:len(whole)-2]:            "word 78: the file ends in the middle of a word",
		whole[:len(whole)-12]:           "word 74: OpStore has 3 words, and the module ends after 2",
		whole[:20] + "\x00\x00\x00\x00": "word 5: an instruction has a word count of 0",
		whole[:20]:                      "has no entry point",
		spirvtest.Fragment("", "OpStore 8 99\nOpReturn"):          "word 65: OpStore: %99 is not defined",
		spirvtest.Fragment("", "OpStore 8 12\nOpReturn"):          "expected a value of the type",
		spirvtest.Fragment("", "OpBranch 11"):                     "not structured",
		spirvtest.Fragment("", "OpFunctionCall 2 20 1\nOpReturn"): "calls itself",
	} {
		expectMessage(t, "a.spv", input, want)
	}
}

func TestModuleLimitsJustInsideAndOutside(t *testing.T) {
	// Each level has its own ids, made of its number and a digit.
	repeat := func(format string, n int) (text string) {
		return series(strings.NewReplacer("N", "1%04[1]d", "P", "1%04[2]d").Replace(format), n)
	}
	last := func(n int, digit string) string { return fmt.Sprintf("1%04d%s", n, digit) }
	checkLimits(t, map[string]limitTest{
		"structs": {limits.Nesting, func(n int) string {
			return spirvtest.Fragment("OpTypeInt 100000 32 0\n"+repeat("OpTypeStruct N0 P0\n", n), square)
		}},
		"calls": {limits.Nesting, func(n int) string {
			return spirvtest.Fragment("OpFunction 2 100000 0 3\nOpLabel 20\nOpReturn\nOpFunctionEnd\n"+
				repeat("OpFunction 2 N0 0 3\nOpLabel N1\nOpFunctionCall 2 N2 P0\nOpReturn\nOpFunctionEnd\n", n-1),
				"OpFunctionCall 2 21 "+last(n-1, "0")+"\nOpReturn")
		}},
		"switches": {limits.Nesting, func(n int) string {
			const level = "OpSelectionMerge N1 0\nOpSwitch 20 N0\nOpLabel N1\nOpReturn\nOpLabel N0\n"
			return spirvtest.Fragment("OpConstant 5 20 0", repeat(level, n)+square)
		}},
		// A remainder is four. So are the function's markers, with the deref and the load.
		"instructions": {limits.Instructions, func(n int) string {
			fours := strings.Repeat("OpFRem 4 20 20 20\n", (n-4)/4)
			ones := strings.Repeat("OpFNegate 4 20 20\n", n%4)
			return spirvtest.Fragment("", "OpLoad 4 20 7\n"+fours+ones+"OpReturn")
		}},
		"array": {limits.VariableScalars, func(n int) string {
			declarations := fmt.Sprint("OpConstant 5 30 ", n, "\nOpTypeArray 31 4 30\nOpTypePointer 32 7 31")
			return spirvtest.Fragment(declarations, "OpVariable 32 33 7\nOpReturn")
		}},
	})
	const elseIfArm = "OpSelectionMerge N2 0\nOpBranchConditional 12 N0 N1\n" +
		"OpLabel N0\nOpBranch N2\nOpLabel N2\nOpReturn\nOpLabel N1\n"
	expectMessage(t, "a", spirvtest.Fragment("", repeat(elseIfArm, 2000)+square), "")
}

// FuzzModule reaches the reader of modules, the listing in both directions, and the translator.
func FuzzModule(f *testing.F) {
	for _, listing := range listings(f) {
		f.Add(spirvtest.File(f, listing, binary.LittleEndian))
		f.Add([]byte(listing))
	}
	f.Fuzz(func(t *testing.T, data []byte) { describe(t, "a.spv", string(data)) })
}
