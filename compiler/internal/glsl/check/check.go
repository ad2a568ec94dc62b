// Package check applies GLSL's rules to a parsed source, and builds its typed tree.
//
// An expression with an error gets the invalid type, which every rule accepts
// silently, so that one mistake gives one message.
package check

import (
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/syntax"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// Source is a parsed source.
type Source struct {
	Stage        ir.Stage
	Start        token.Pos
	Dialect      lang.Dialect
	Host         Host
	Declarations []syntax.Stmt
	NonUniform   bool      // it says nonuniformEXT somewhere
	InvariantAll token.Pos // of #pragma STDGL invariant(all); zero without one
}

type checker struct {
	lang.Dialect
	log  *token.Log
	unit *tree.Unit
	scopes

	host     Host
	supplied []*tree.Variable // the instance of each of the host's variables, or nil

	functions      map[string][]*tree.Function
	builtins       map[string]*tree.Variable // those that the source has named
	blocks         map[blockKey]bool
	blockNames     map[string]token.Pos           // of all storage classes
	referents      map[*types.Type]*tree.Variable // what each type of reference points to, once it is defined
	blockDefaults  map[tree.Storage]blockLayout
	counterOffsets map[int]int // where the next atomic counter of each binding goes
	feedback       feedbackState
	sizedInput     *tree.Variable // the first input of a geometry shader that has a length

	function  *tree.Function // whose body is being checked, or nil
	unsized   []*types.Type  // of its local arrays, which its end settles
	returned  bool           // it has a return with a value
	hasReturn bool           // it has any return so far
	branches  int            // ifs around the current statement
	loops     int            // around the current statement
	breakable int            // loops and switches around it

	constants emit.Emitter
	spine     []*syntax.Expr // binary operators that await their left operand
	arena     *tree.Arena
}

// stageFeatures says what each stage needs.
var stageFeatures = [ir.StageCount]lang.Feature{
	ir.TessControl: lang.Tessellation,
	ir.TessEval:    lang.Tessellation,
	ir.Geometry:    lang.Geometry,
	ir.Task:        lang.Mesh,
	ir.Mesh:        lang.Mesh,
	ir.Compute:     lang.Compute,
}

// Check returns the typed tree of a source, which is whole only if no error
// was logged. It must be called under token.Run.
func Check(log *token.Log, source Source, arena *tree.Arena) *tree.Unit {
	c := &checker{
		Dialect:   source.Dialect,
		log:       log,
		arena:     arena,
		host:      source.Host,
		supplied:  make([]*tree.Variable, len(source.Host.Variables)),
		constants: emit.Emitter{Vecs: &arena.Vecs},
		unit: &tree.Unit{
			Info:    ir.Info{Stage: source.Stage},
			Pos:     source.Start,
			Version: source.Dialect.Version,
		},
		scopes:         scopes{visible: make(map[string]*symbol, len(source.Declarations))},
		functions:      map[string][]*tree.Function{},
		builtins:       map[string]*tree.Variable{},
		blocks:         map[blockKey]bool{},
		blockNames:     map[string]token.Pos{},
		referents:      map[*types.Type]*tree.Variable{},
		blockDefaults:  map[tree.Storage]blockLayout{},
		counterOffsets: map[int]int{},
	}
	c.unit.Vulkan = c.Has(lang.Vulkan)
	c.constants.Vulkan = c.unit.Vulkan
	c.unit.NonUniform = source.NonUniform
	c.unit.Lenient = c.Lenient
	c.require(stageFeatures[source.Stage], source.Start, "a "+source.Stage.Prose()+" shader")
	c.declareDefaultPrecisions()
	for _, d := range source.Declarations {
		c.unit.Init = c.statement(c.unit.Init, d)
	}
	c.declareSupplied()
	if color := c.builtins["gl_FragColor"]; color != nil {
		c.unit.Init = c.startAtZero(c.unit.Init, color)
	}
	if source.InvariantAll.Line != 0 {
		c.makeOutputsInvariant(source.InvariantAll)
	}
	c.checkOutputs()
	c.checkFeedback()
	return c.unit
}

func (c *checker) errorf(at token.Pos, format string, args ...any) { c.log.Errorf(at, format, args...) }

// require reports the use of a feature that the dialect lacks, and returns whether it has it.
func (c *checker) require(feature lang.Feature, at token.Pos, what string) bool {
	if !c.Has(feature) {
		c.errorf(at, "%s %s", what, c.Explain(feature))
	}
	return c.Has(feature)
}

func (c *checker) makeOutputsInvariant(at token.Pos) {
	if c.unit.Stage == ir.Fragment && c.ES && c.Number >= 300 {
		c.errorf(at, "a fragment shader cannot use invariant(all) in %s", c.Version)
	}
	for _, v := range c.unit.Globals {
		if v.Storage == tree.Output && c.isVarying(v) {
			v.Flags |= tree.Invariant
			v.InvariantByDefault = true
			c.unit.HasPrecise = true
		}
	}
}

// checkOutputs applies the rules about which outputs may be written together.
func (c *checker) checkOutputs() {
	written := func(name string) *tree.Variable {
		if v := c.builtins[name]; v != nil && v.Written {
			return v
		}
		return nil
	}
	var userOutput *tree.Variable
	for _, v := range c.unit.Globals {
		if v.Storage == tree.Output && v.Builtin == nil && v.Written {
			userOutput = v
		}
	}
	color, data := written("gl_FragColor"), written("gl_FragData")
	for _, pair := range [][2]*tree.Variable{
		{color, data}, {color, userOutput}, {data, userOutput},
		{written("gl_SecondaryFragColorEXT"), data}, {color, written("gl_SecondaryFragDataEXT")},
	} {
		if pair[0] != nil && pair[1] != nil {
			c.errorf(pair[0].Pos, "a fragment shader cannot write both %s and %s", pair[0].Name, pair[1].Name)
		}
	}
}
