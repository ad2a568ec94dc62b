package ir

// Translation is where releases differ in what they make of GLSL before any pass runs. A program means the
// same under each, but for rounding. The zero value is the oldest way.
type Translation struct {
	// StepsOnce puts a loop's increment once at its end, and not before each continue.
	StepsOnce bool
	// NarrowExactness keeps precise and invariant from spreading into a user's function or a matrix product.
	NarrowExactness bool
	// RisingExactDots sums an exact dot product from its first component.
	RisingExactDots bool
	// ShortArctangent takes a polynomial of six terms, and no quotient of a minimum and a maximum.
	ShortArctangent bool
	// RegroupsOnce turns (A * B) * v into A * (B * v) just once, so that A stays a product if it is one.
	RegroupsOnce bool
	// MarksTemporaries shows grafting where Mesa's compiler has one: a constructor's result and a matrix are
	// gathered at once, and a built-in function's result passes through a mov.
	MarksTemporaries bool
	// PresetsLocals also gives a local whose initializer is constant that value from the top of its function.
	PresetsLocals bool
	// AlwaysTestsDiscard gives loops their exit for discarded pixels even where nothing discards.
	AlwaysTestsDiscard bool
	// FoldsLate leaves the constant operands of float arithmetic as they are written, for the passes to fold.
	FoldsLate bool
	// SortsByName numbers the varyings of a separable stage in the order of their names.
	SortsByName bool
	// MarksOpenBlocks sets Variable.Open.
	MarksOpenBlocks bool
	// KeepsIdleUniforms declares those that the stage does not read, if another does or they have an initial value.
	KeepsIdleUniforms bool
}

// Interfacing is where releases differ in how a stage meets its inputs, outputs and uniforms.
type Interfacing struct {
	InputsInPlace   bool // an input is loaded where it is read, and no array of them is cut into components
	OutputsBySlot   bool // outputs are stored in the order of their slots, and not of their declarations
	PackedState     bool // OpenGL's built-in uniforms are packed word by word, as the user's are
	TrimsWhenLinked bool // an array of uniforms keeps in each stage the elements that any stage reads
	FusedWindowFlip bool // gl_FragCoord.y is an ffma from the start, and its uniform is loaded at the top
}
