package compiler

import (
	"slices"

	"nirlab/compiler/internal/glsl"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/preprocess"
	"nirlab/compiler/internal/glsl/token"
)

// One file can hold several stages, in two ways. RetroArch has both:
//
//	#if defined(VERTEX)        #pragma stage vertex
//	...                        ...
//	#elif defined(FRAGMENT)    #pragma stage fragment
//	...                        ...
//	#endif

// retroArchMacros say which uniforms it sets. Each #pragma parameter is one, and no constant.
func retroArchMacros() preprocess.Defines {
	return preprocess.StandardDefines("PARAMETER_UNIFORM", "_HAS_ORIGINALASPECT_UNIFORMS", "_HAS_FRAMETIME_UNIFORMS")
}

// coreVersion is what hosts with a core context put before a source that has no #version.
var coreVersion = lang.Version{Number: 330}

// asSections reads a file with #pragma stage.
func (f *glslFile) asSections() readings {
	source := supply(f.source, retroArchMacros())
	source.Vulkan = source.Vulkan || fileExtension(f.name) == ".slang"
	var program glsl.Program
	for _, word := range f.words.sections {
		stage := stageOfWord(word.Text)
		if stage == nil {
			text := "nirlab does not know the stage '" + word.Text + "', so this one is not compiled"
			program.Skipped = append(program.Skipped, &token.Stop{At: word.Pos, Text: text, Unsupported: true})
			continue
		}
		source.Section = word.Text
		stage.add(&program, source)
	}
	return readings{programs: []glsl.Program{program}, tolerant: true}
}

// openGuards returns the macros for a stage that the file tests and leaves to its host.
func (f *glslFile) openGuards(stage *stageNames) (open []string) {
	for _, guard := range stage.guards[1:] { // the first is always defined
		if f.words.tested[guard] && !f.isDefined(guard) {
			open = append(open, guard)
		}
	}
	return open
}

func (f *glslFile) isDefined(macro string) bool {
	return f.words.defined[macro] || f.source.Defines.Has(macro)
}

// chosenByGuard returns the one stage whose guard the user or the file defines, or nil.
func (f *glslFile) chosenByGuard() (chosen *stageNames) {
	leavesBothOpen := f.openGuards(vertexStage) != nil && f.openGuards(fragmentStage) != nil
	if f.words.mains < 2 || leavesBothOpen { // then the macro is an option that only has a guard's name
		return nil
	}
	isSet := func(guard string) bool { return f.words.tested[guard] && f.isDefined(guard) }
	for _, stage := range allStages {
		if !slices.ContainsFunc(stage.guards, isSet) {
			continue
		}
		if chosen != nil {
			return nil
		}
		chosen = stage
	}
	return chosen
}

// guardedStages returns the stages that a file holds under guards, if they are several.
func (f *glslFile) guardedStages() []*stageNames {
	var stages []*stageNames
	for _, stage := range allStages {
		if f.words.tested[stage.guards[0]] || f.openGuards(stage) != nil {
			stages = append(stages, stage)
		}
	}
	if len(stages) > max(f.words.mains, 2) { // some are options, such as a curved screen's GEOMETRY
		stages = slices.DeleteFunc(stages, func(s *stageNames) bool { return s != vertexStage && s != fragmentStage })
	}
	if len(stages) > 1 {
		return stages
	}
	// The other may be under #else.
	if f.words.mains > 1 && (slices.Contains(stages, vertexStage) || slices.Contains(stages, fragmentStage)) {
		return []*stageNames{vertexStage, fragmentStage}
	}
	return nil
}

// asGuardedStages reads a file once for each stage that it has a guard for. There may be no such reading.
func (f *glslFile) asGuardedStages() readings {
	stages := f.guardedStages()
	if stages == nil {
		return readings{}
	}
	versions := []lang.Version{defaultVersion}
	if f.words.version == "" {
		versions = append(versions, coreVersion)
	}
	r := readings{tolerant: true}
	for _, version := range versions {
		source := supply(f.source, retroArchMacros())
		source.Version = version
		var program glsl.Program
		for _, stage := range stages {
			guards := preprocess.StandardDefines(f.openGuards(stage)...)
			stage.add(&program, supply(source, guards))
		}
		r.programs = append(r.programs, program)
	}
	return r
}
