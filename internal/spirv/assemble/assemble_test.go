package assemble

import (
	"strings"
	"testing"

	"nirlab/internal/spirv"
)

const types = `%1 = OpTypeFloat 32
%2 = OpTypeInt 32 1
%3 = OpTypeInt 64 0
%4 = OpTypeFloat 16
%5 = OpTypeFloat 64
%6 = OpTypeInt 16 1
%7 = OpExtInstImport "GLSL.std.450"
%8 = OpUndef %3
`

// lastInstruction assembles a line after types, and returns it as a listing has it.
func lastInstruction(line string) (string, error) {
	module, err := Module(types + line)
	if err != nil {
		return "", err
	}
	listing := strings.TrimSpace(spirv.Listing(spirv.Stage{Module: module}))
	return listing[strings.LastIndexByte(listing, '\n')+1:], nil
}

// The words are those that spirv-as --preserve-numeric-ids gives.
var spelled = [][2]string{
	{"%9 = OpConstant %1 -1.5", "OpConstant 1 9 0xbfc00000"},
	{"%9 = OpConstant %1 1", "OpConstant 1 9 0x3f800000"},
	{"%9 = OpConstant %1 -0", "OpConstant 1 9 0x80000000"},
	{"%9 = OpConstant %1 9.99999975e-06", "OpConstant 1 9 0x3727c5ac"},
	{"%9 = OpConstant %1 0x1p-149", "OpConstant 1 9 1"},
	{"%9 = OpConstant %1 -0x1p+128", "OpConstant 1 9 0xff800000"},
	{"%9 = OpConstant %1 0x1.800002p+128", "OpConstant 1 9 0x7fc00001"},
	{"%9 = OpConstant %1 !0x7fc00000", "OpConstant 1 9 0x7fc00000"},
	{"%9 = OpConstant %4 0x1.8p+0", "OpConstant 4 9 15872"},
	{"%9 = OpConstant %4 0x1p+16", "OpConstant 4 9 31744"},
	{"%9 = OpConstant %5 0.1", "OpConstant 5 9 0x9999999a 0x3fb99999"},
	{"%9 = OpConstant %5 0x1.8p+1024", "OpConstant 5 9 0 0x7ff80000"},
	{"%9 = OpConstant %2 -2147483648", "OpConstant 2 9 0x80000000"},
	{"%9 = OpConstant %2 0xFFFFFFFF", "OpConstant 2 9 0xffffffff"},
	{"%9 = OpConstant %6 -2", "OpConstant 6 9 0xfffffffe"},
	{"%9 = OpConstant %6 0x8000", "OpConstant 6 9 0xffff8000"},
	{"%9 = OpConstant %3 4294967298", "OpConstant 3 9 2 1"},
	{"OpSwitch %8 %1 5 %2", "OpSwitch 8 1 5 0 2"},
	{"%9 = OpSpecConstantOp %2 CompositeExtract %8 1", "OpSpecConstantOp 2 9 81 8 1"},
	{"%9 = OpExtInst %1 %7 NClamp %8 %8 %8", "OpExtInst 1 9 7 81 8 8 8"},
	{"%9 = OpTypeImage %1 2D 0 0 0 2 Rgba8", "OpTypeImage 9 1 1 0 0 0 2 4"},
	{"%9 = OpImageSampleExplicitLod %1 %8 %8 Lod|ConstOffset %2 %3", "OpImageSampleExplicitLod 1 9 8 8 10 2 3"},
	{"OpStore %8 %8 Volatile|Aligned 16", "OpStore 8 8 3 16"},
	{"OpMemberDecorate %1 0 BuiltIn ClipDistance", "OpMemberDecorate 1 0 11 3"},
	{"OpDecorate %1 NonUniformEXT", "OpDecorate 1 5300"},
	{"OpDemoteToHelperInvocationEXT", "OpDemoteToHelperInvocation"},
	{"OpSource OpenCL_C 120", "OpSource 3 120"},
	{"OpName %1 \"a;\n\\\"b\\\\\" ; comment", `OpName 1 "a;\n\"b\\"`},
	{"%name =\n OpFAdd ; on three lines\n%1 %8\t%8", "OpFAdd 1 9 8 8"},
}

func TestOperandsAreSpelledAsWords(t *testing.T) {
	for _, row := range spelled {
		if got, err := lastInstruction(row[0]); got != row[1] {
			t.Errorf("%s: got %q, %v; want %q", row[0], got, err, row[1])
		}
	}
}

func TestColoursMeanNothing(t *testing.T) {
	got, err := lastInstruction("\x1b[34m%9\x1b[0m = OpString \"\x1b[32ma\x1b[0m\" \x1b[1;30m; 0x00000014\x1b[0m")
	if got != `OpString 9 "a"` {
		t.Error(got, err)
	}
}

func TestASlipIsAnErrorAtItsLine(t *testing.T) {
	for line, want := range map[string]string{
		"%9 = OpFAdd %1 %8 1":          `OpFAdd needs an id here, not "1"`,
		"%9 = OpFAdd %1 %8 %eight":     "%eight is not defined",
		"%8 = OpUndef %1":              "%8 is defined twice",
		"%9 = OpConstant %2 1.5":       `needs a 32-bit integer here, not "1.5"`,
		"%9 = OpConstant %3 -1":        "needs a 64-bit unsigned integer",
		"%9 = OpConstant %1 1e39":      "needs a 32-bit float",
		"%9 = OpConstant %7 1":         "is no integer or float",
		"%9 = OpExtInst %1 %7 Sine %8": `no GLSL.std.450 named "Sine"`,
		"OpDecorate %1 Locaton 0":      `no Decoration named "Locaton"`,
		"OpDecorat %1 NoContraction":   `no op named "OpDecorat"`,
		"OpName %1 \"open":             "needs a string in quotes",
		"%9 = FAdd %1 %8 %8":           `expected an op, such as OpLoad, and found "FAdd"`,
		"%9 =":                         "expected an op after %9",
		"x = OpLabel":                  "a result is written as in %name",
		"OpPhi" + strings.Repeat(" %8", spirv.MostOperands+9): "more words than the limit",
	} {
		_, err := lastInstruction(line)
		if err == nil || !strings.HasPrefix(err.Error(), "9: error: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %q", line, err, want)
		}
	}
}

func FuzzModule(f *testing.F) {
	for _, row := range spelled {
		f.Add(types + row[0] + "\nOpEntryPoint Fragment %1 \"a\"")
	}
	f.Fuzz(func(t *testing.T, text string) {
		if module, err := Module(text); (module == nil) == (err == nil) {
			t.Error(module, err)
		}
		kept := spirv.KeepEntryPoint(text, spirv.EntryPoint{})
		if strings.Count(kept, "\n") != strings.Count(text, "\n") {
			t.Errorf("the lines moved in %q", kept)
		}
	})
}
