// Package backend is what every back end offers, and all that the rest of nirlab knows of one.
// A back end turns lowered IR into programs, says what it counts of them, and runs them.
package backend

import (
	"nirlab/internal/fault"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
	"nirlab/internal/pipeline"
	"nirlab/internal/switches"
)

// Target is one chip, as one driver of one Mesa release compiles for it.
type Target struct {
	// Platform, Driver and Release are the values of the settings platform, driver and mesa.
	Platform, Driver, Release string
	// Title names the chip, as in "Tiger Lake".
	Title string
	// About says in a sentence or two where the figures come from, and how far to trust them.
	About string
	// Estimated says that the programs have figures, but no listing and no executor.
	Estimated bool
	// Options are what the target asks of the IR passes.
	Options ir.Options
	// Demands says, by the name of each option that the target cannot do without, why it must keep its value.
	Demands map[string]string
	// Pipeline is the order of the passes, from pipeline.Builtin. If it is empty, pipeline.DefaultIR serves.
	Pipeline string
	// Defaults are those of the switches that differ on this target.
	Defaults switches.Settings
	Backend  Backend
}

// Backend compiles for one target. It may be used by several goroutines at once.
type Backend interface {
	// Measures lists what Program.Statistics counts.
	Measures() []Measure
	// Switches lists the passes and their options, in the order in which they first run.
	Switches() []switches.Switch
	// Opcodes gives a line of help for each mnemonic of the listings.
	Opcodes() map[string]string
	// Widths lists the values that Config.Width may have besides 0.
	Widths() []int
	// Compile returns the variants of a shader that the driver would keep, narrowest first. It leaves
	// the shader as it is. What the target lacks is a diag.Diagnostic, and what nirlab lacks a NotModelled.
	Compile(*ir.Shader, Config) ([]Program, error)
}

// Ordered is a Backend that has passes of its own, which it runs from a pipeline.Table.
type Ordered interface {
	// CheckPipeline returns a diag.Diagnostic if a pipeline's order of those passes cannot work.
	CheckPipeline(*pipeline.Text) error
}

// Measure is one statistic.
type Measure struct {
	Name           string
	Help           string // a sentence or two
	HigherIsBetter bool
	// Minor says that shader-db's reports leave it out. It decides a verdict only if no other changes.
	Minor bool
	// Unlogged says that Program.Record leaves it out.
	Unlogged bool
}

// Config says how to compile.
type Config struct {
	// Settings may hold switches of other parts too. The caller has checked them.
	Settings switches.Settings
	// Pipeline has the order of the back end's passes. If it is nil, they run in their usual one.
	Pipeline *pipeline.Text
	// Width, if not 0, asks for one variant of so many lanes, or of the nearest
	// that the shader allows, even if it must spill.
	Width int
	// Validate checks each program against the hardware's restrictions.
	Validate bool
	// Observe, if set, is called after each run of each pass, also for a variant that is then dropped.
	// A variant's first step counts as a change, and its last leaves the finished program.
	Observe func(Step)
	// Planted is for the project's own tests.
	Planted fault.Planted
}

// NotModelled is the error for a stage that Mesa compiles in a way that nirlab has no model of.
// The stage is skipped, and the rest of the program goes on.
type NotModelled string

func (reason NotModelled) Error() string { return string(reason) }

// Step is one run of a pass over one variant. Its draft may be used only until the observer returns.
type Step struct {
	Pass    string
	Changed bool
	Variant string
	Size    int // the instructions that it left
	Draft
}

// Draft is a program as a pass left it.
type Draft interface {
	Listing() []Line
	// Executor runs a copy that is finished by the lowerings alone, so that a
	// wrong result is the fault of this pass or of an earlier one.
	Executor() (machine.Executor, error)
}

// Program is one variant of a compiled shader.
type Program interface {
	// Variant is such as "SIMD16", or empty if a stage has only one.
	Variant() string
	// Lanes is the number of invocations that run in step.
	Lanes() int
	// Statistics are in the order of the back end's Measures.
	Statistics() []int
	// Record is the program's line of a shader-db log, as it follows "PATH - ".
	Record() string
	// ScratchBytes is the memory that a thread needs for spills and arrays.
	ScratchBytes() int
	// Footprint is about how many bytes of our own memory the program holds.
	Footprint() int
	// Fingerprint tells programs apart. It is the same in every process of one build.
	Fingerprint() uint64

	Listing() []Line
	// Values gives, for each line of the listing, the values in its registers, the destination's first. Programs
	// that differ only in their allocation have the same ones. A negative one is what the thread started with.
	Values() [][]int32
	Profile() Profile
	// Executor runs the very program that was counted.
	Executor() machine.Executor
}

// Line is one line of a listing.
type Line struct {
	Text string
	// SourceLine is 0 for none.
	SourceLine int32
	// Stall is the cycles that an instruction of a finished program waits for its operands or its unit.
	Stall int
}

// Profile is what a program asks of the machine.
type Profile struct {
	// Live gives the registers in use at each instruction, of the Registers that a thread can have.
	Live      []int
	Registers int
	// Scratch lists the instructions that spill or fill.
	Scratch []int
	// Units lists the parts of the GPU that the program uses.
	Units []UnitLoad
}

// UnitLoad is how long a thread occupies one part of the GPU.
type UnitLoad struct {
	Unit   string
	Cycles int
}
