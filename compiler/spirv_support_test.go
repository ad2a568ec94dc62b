package compiler

import (
	"testing"

	"nirlab/internal/spirv/spirvtest"
)

// storage declares a buffer %33 of one int with the pointer type %34, and the constants 0, 1 and 2 as %40 to %42.
const storage = `OpDecorate 31 2
OpMemberDecorate 31 0 35 0
OpTypeStruct 31 5
OpTypePointer 32 12 31
OpVariable 32 33 12
OpTypePointer 34 12 5
OpConstant 5 40 0
OpConstant 5 41 1
OpConstant 5 42 2
`

// storageImage declares a buffer of r32f texels, %33, which %20 is loaded from.
const (
	storageImage = "OpTypeImage 31 4 5 0 0 0 2 3\nOpTypePointer 32 0 31\nOpVariable 32 33 0\nOpConstant 5 40 0"
	loadImage    = "OpLoad 31 20 33\n"
)

func TestOnlyTheUseOfWhatIsLackingIsRefused(t *testing.T) {
	const brainFloats = "OpCapability 5116\nOpTypeFloat 30 16 0\nOpConstant 30 31 0\n" +
		"OpTypePointer 32 6 30\nOpVariable 32 33 6"
	for _, test := range []struct{ declarations, use, want string }{
		{brainFloats, "OpFConvert 4 20 31", "does not support bfloat16"},
		{brainFloats, "OpLoad 30 20 33", "does not support bfloat16"},
		{
			"OpCapability 4472\nOp4472 30\nOpTypePointer 31 7 30",
			"OpVariable 31 20 7",
			"OpTypeRayQueryKHR (the module declares RayQueryKHR, which nirlab lacks)",
		},
		{"OpCapability 5378", "Op5364", "FragmentShaderPixelInterlockEXT"},
		{"OpCapability 6022\nOp4456 30 4", "OpUndef 30 20", "does not support OpTypeCooperativeMatrixKHR"},
		{
			"OpCapability 5284\nOpDecorate 30 30 1\nOpDecorate 30 5285\nOpVariable 9 30 1",
			"OpLoad 4 20 30",
			"does not support the decoration PerVertexKHR",
		},
		{
			"OpCapability 5016\nOpTypeImage 30 5 1 0 0 0 2 41\nOpTypePointer 31 0 30\nOpVariable 31 32 0",
			"OpLoad 30 20 32",
			"does not support images of dimension 1 and format 41",
		},
		{
			"OpCapability 5015\n" + storageImage,
			loadImage + "OpImageRead 4 21 20 40 2 40",
			"does not support a level of a storage image",
		},
		{
			"OpCapability 5297\nOpConstant 5 30 3",
			"OpGroupNonUniformIAdd 5 20 30 6 30 30",
			"does not support operation 6 of OpGroupNonUniformIAdd",
		},
	} {
		unused := spirvtest.Fragment(test.declarations, square)
		expectMessage(t, "a", unused, "")
		expectCode(t, "a", unused, "fmul")
		expectMessage(t, "a", spirvtest.Fragment(test.declarations, test.use+"\nOpReturn"), test.want)
	}
}

func TestAnExecutionModeIsAUse(t *testing.T) {
	for mode, want := range map[string]string{
		"4459 32": "",
		"4463 8":  "expected floats of 16, 32 or 64 bits",
		"4446":    "the execution mode PostDepthCoverage",
		"7777":    "the execution mode 7777",
		"4459 64": "",
		"6023":    "",
	} {
		declarations := "OpCapability 4464\nOpCapability 4468\nOpExecutionMode 1 " + mode
		expectMessage(t, "a", spirvtest.Fragment(declarations, square), want)
	}
}

func TestWhatAModuleDemandsReachesTheIR(t *testing.T) {
	const (
		strictByDefault = "OpCapability 6029\nOpConstant 5 30 0x7000e\nOpExecutionModeId 1 6028 4 30\n"
		element         = "OpAccessChain 34 20 33 40\n"
		helper          = "OpDecorate 31 11 23\nOpTypePointer 30 1 6\nOpVariable 30 31 1"
	)
	for _, test := range []struct{ declarations, code, want string }{
		{strictByDefault, square, "fmul.nan "},
		{strictByDefault + "OpDecorate 21 40 0x7000f", square, "fmul "},
		{"OpDecorate 21 40 0", square, "fmul!"},
		{helper, "OpLoad 6 20 31\nOpReturn", "@load_helper_invocation"},
		{helper, "OpDemoteToHelperInvocation\nOpLoad 6 20 31\nOpReturn", "@is_helper_invocation"},
		{"", "OpTerminateInvocation", "@terminate"},
		{storage, element + "OpLoad 5 21 20 1\nOpReturn", "access=volatile"},
		{storage, element + "OpStore 20 41 0x28 41\nOpReturn", "access=coherent"},
		{storageImage, loadImage + "OpImageRead 4 21 20 40 0x800\nOpReturn", "access=volatile"},
		{storage + "OpConstant 5 43 0x44", element + "OpAtomicStore 20 41 43 42\nOpReturn", "@memory_barrier"},
		{storage + "OpConstant 5 43 0x42", element + "OpAtomicLoad 5 21 20 41 43\nOpReturn", "@memory_barrier"},
	} {
		expectCode(t, "a", spirvtest.Fragment(test.declarations, test.code), test.want)
	}
}

func TestASparseFetchGivesACodeAndItsTexel(t *testing.T) {
	const (
		multisampled = "OpCapability 41\nOpTypeImage 30 4 1 0 0 1 1 0\nOpTypePointer 31 0 30\nOpVariable 31 32 0\n" +
			"OpTypeVector 33 4 4\nOpTypeStruct 34 5 33\nOpTypeVector 35 5 2\n" +
			"OpConstant 5 36 3\nOpConstantComposite 35 37 36 36"
		// At (3, 3), with that as its offset too, and sample 3.
		fetch = "OpLoad 30 20 32\nOpImageSparseFetch 34 21 20 37 72 37 36\nOpCompositeExtract 5 22 21 0\n" +
			"OpImageSparseTexelsResident 6 23 22\nOpCompositeExtract 4 24 21 1 2\nOpLoad 4 25 7\n" +
			"OpSelect 4 26 23 24 25\nOpStore 8 26\nOpReturn"
	)
	for _, want := range []string{"32x5 ", "txf_ms", "load_const (6)", ".e\n", "ine"} {
		expectCode(t, "a", spirvtest.Fragment(multisampled, fetch), want)
	}
}

func TestBarycentricCoordinatesAreTheDeliveredOnes(t *testing.T) {
	const weights = "OpCapability 5284\nOpDecorate 32 11 5287\n" +
		"OpTypeVector 30 4 3\nOpTypePointer 31 1 30\nOpVariable 31 32 1"
	module := spirvtest.Fragment(weights, "OpLoad 30 20 32\nOpCompositeExtract 4 21 20 0\nOpStore 8 21\nOpReturn")
	expectCode(t, "a", module, "@load_barycentric_pixel () (interp_mode=noperspective)")
}
