package compiler

import (
	"slices"

	"nirlab/internal/diag"
)

// These words give away a source that is in another language.
var (
	hlslWords = []string{
		"SV_Target", "SV_TARGET", "SV_Target0", "SV_Position", "SV_POSITION", "SV_DispatchThreadID", "SV_VertexID",
		"cbuffer", "numthreads", "Texture2D", "SamplerState", "StructuredBuffer", "RWStructuredBuffer",
		"float2", "float3", "float4", "float4x4",
	}
	wgslAttributes = []string{
		"vertex", "fragment", "compute", "group", "binding", "location", "builtin", "workgroup_size",
	}
)

const (
	hlslAdvice = "this looks like HLSL or Slang, which nirlab does not read: compile it to SPIR-V " +
		"(dxc -spirv, or slangc -target spirv), and open the .spv file"
	wgslAdvice = "this looks like WGSL, which nirlab does not read: compile it to SPIR-V " +
		"(naga or tint), and open the .spv file"
	assemblyAdvice = "this looks like SPIR-V assembly after other text: delete that, or start its lines with ;"
)

// otherLanguage explains a source that failed because it is not GLSL.
func (s *survey) otherLanguage() (diag.Diagnostic, bool) {
	if s.has("OpCapability") && s.has("OpEntryPoint") {
		return diag.Errorf(int(s.lines["OpCapability"]), 0, assemblyAdvice), true
	}
	for _, word := range s.order {
		if s.foreign.Text == "" && s.version == "" && slices.Contains(hlslWords, word) && !s.declared[word] {
			return diag.Errorf(int(s.lines[word]), 0, hlslAdvice), true
		}
	}
	return s.foreign, s.foreign.Text != ""
}
