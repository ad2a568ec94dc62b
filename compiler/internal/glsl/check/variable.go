package check

import (
	"strings"

	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/syntax"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
	"nirlab/internal/limits"
)

// declaration declares variables, and appends the assignments of their initializers.
func (c *checker) declaration(list []tree.Stmt, d *syntax.Declaration) []tree.Stmt {
	q := c.qualifiers(d.Qualifiers)
	if d.Type == nil {
		c.requalify(q, d.Names)
		return list
	}
	if q.subroutine != nil {
		c.subroutineUniforms(d, q)
		return list
	}
	word := q.storage.Word
	storage := c.storage(q)
	base := c.baseType(d.Type)
	if len(d.Names) == 0 && base.Kind == types.AtomicUint {
		c.counterOffsets[q.number("binding")] = max(q.number("offset"), 0)
	}
	if len(d.Names) == 0 && q.precision.Word != "" && base.Kind == types.Struct {
		c.precision(q, base, d.Pos)
	}
	for _, name := range d.Names {
		t := c.declaredType(base, d.Type, name)
		v := c.arena.NewVariable(name.Name, name.Pos, t, storage)
		v.Flags = q.flags
		mayRedeclare := strings.HasPrefix(v.Name, "gl_") && c.function == nil && name.Init == nil && word != "inout"
		if mayRedeclare && c.redeclareBuiltin(v, q) {
			continue
		}
		v.Precision = c.precision(q, v.Type, v.Pos)
		v.Init = c.initialValue(v, name.Init)
		c.checkVariable(v, q, word)
		v = c.introduce(v)
		if v.Init != nil && v.Value == nil {
			v.Written = true
			list = append(list, c.assign(v.Pos, c.ref(v, v.Pos), v.Init))
		} else if v.Init == nil && (storage == tree.Local || storage == tree.Global) {
			list = c.startAtZero(list, v)
		}
	}
	return list
}

// storage takes the storage qualifier of a declaration of variables.
func (c *checker) storage(q *qualifiers) tree.Storage {
	if c.function != nil {
		return tree.Local
	}
	stage, at := c.unit.Stage, q.storage.Pos
	switch word := q.takeStorage(); {
	case word == "":
	case word == "uniform":
		return tree.Uniform
	case word == "shared" && stage.HasWorkgroups():
		return tree.Shared
	case word == "taskPayloadSharedEXT" && (stage == ir.Task || stage == ir.Mesh):
		return tree.TaskPayload
	case word == "attribute" && stage == ir.Vertex, word == "varying" && stage == ir.Fragment:
		return tree.Input
	case word == "varying" && stage == ir.Vertex:
		return tree.Output
	case word == "varying" && !stage.HasWorkgroups(): // seen in Mesa, and piglit counts on it
		c.log.Warnf(at, "'varying' makes no input or output in a %s shader: use 'in' or 'out'", stage.Prose())
	case (word == "in" || word == "out") && !stage.HasWorkgroups(), word == "out" && stage == ir.Mesh:
		c.require(inAndOut, at, "a global '"+word+"' variable")
		return blockStorage[word]
	case word == "inout" && stage == ir.Fragment:
		const what = "a global 'inout' variable"
		if c.require(lang.FramebufferFetch, at, what) {
			c.require(lang.GLSL130, at, what)
		}
		return tree.Output
	case word == "buffer":
		c.errorf(at, "a buffer variable must be inside a block")
	default:
		c.errorf(at, "a %s shader cannot have a global '%s' variable", stage.Prose(), word)
	}
	return tree.Global
}

var (
	// layoutOnAttributes is where Mesa lets a layout go with the old qualifiers.
	layoutOnAttributes = lang.Only("ARB_fragment_coord_conventions")

	inAndOut = lang.GLSL130.Or("ARB_explicit_attrib_location", "ARB_fragment_coord_conventions",
		"ARB_separate_shader_objects", "EXT_separate_shader_objects",
		"ARB_conservative_depth", "AMD_conservative_depth", "EXT_gpu_shader4")
)

// takeCoherence takes layout(noncoherent), which changes no code.
func (c *checker) takeCoherence(v *tree.Variable, q *qualifiers) {
	if !q.has("noncoherent") {
		c.require(lang.Only("EXT_shader_framebuffer_fetch"), v.Pos, "a fetch without layout(noncoherent)")
	}
}

// initialValue checks a variable's initializer, which may complete its type or give it a constant value.
func (c *checker) initialValue(v *tree.Variable, init *syntax.Expr) *tree.Expr {
	isConst := v.Flags&tree.Const != 0
	if init == nil {
		if isConst {
			c.errorf(v.Pos, "the constant '%s' needs a value", v.Name)
			v.Type = types.InvalidType
		}
		return nil
	}
	x := c.initializer(init, v.Type)
	if anyInvalid(x) {
		if isConst || lacksSize(v.Type) {
			v.Type = types.InvalidType
		}
		return nil
	}
	v.Type = x.Type
	switch {
	case v.Type.IsOpaque():
		c.errorf(v.Pos, "%s cannot have an initializer", v.Type)
	case v.Storage != tree.Local && v.Storage != tree.Global && v.Storage != tree.Uniform:
		c.errorf(v.Pos, "the %s '%s' cannot have an initializer", v.Storage, v.Name)
	case c.needsConstant(v) && x.Const == nil:
		c.errorf(x.Pos, "the initializer of '%s' must be a constant expression", v.Name)
	case v.Storage == tree.Uniform:
		c.require(lang.Since(120, lang.Never), v.Pos, "a uniform's initializer")
		v.Value = x.Const
	case isConst && x.Const == nil && v.Storage == tree.Global:
		// Only a lenient dialect gets here. The value needs a place, like that of any other global.
		v.Flags &^= tree.Const
	case isConst:
		v.Value = x.Const
	}
	if v.Type.Kind == types.Array {
		c.require(arrayValues, v.Pos, "initializing an array")
	}
	return x
}

// needsConstant reports whether the initializer of v must be a constant expression.
func (c *checker) needsConstant(v *tree.Variable) bool {
	switch {
	case v.Storage == tree.Uniform:
		return true
	case c.Lenient:
		return false
	case v.Flags&tree.Const != 0:
		return v.Storage == tree.Global || !c.Has(lang.Pack420)
	}
	browsersAllow := c.host.WebGL && c.Number == 100
	return v.Storage == tree.Global && c.ES && !browsersAllow
}

func (c *checker) checkVariable(v *tree.Variable, q *qualifiers, word string) {
	c.checkSize(v.Type, v.Pos, limits.VariableScalars)
	if lacksInnerSize(v.Type) || v.Type.IsUnsized() && c.ES && !c.isArrayed(v) {
		c.errorf(v.Pos, "the array '%s' needs a size", v.Name)
		v.Type = types.InvalidType
	}
	if v.Type.IsOpaque() && v.Storage != tree.Uniform {
		c.errorf(v.Pos, "a variable of type %s must be a uniform or a parameter", v.Type)
	}
	allowed := tree.Precise
	if v.Type.Innermost().Kind == types.Reference {
		allowed |= tree.Restrict
	}
	switch v.Storage {
	case tree.Local, tree.Global:
		allowed |= tree.Const
		c.takeConstantID(v, q)
	case tree.Uniform:
		allowed |= c.checkUniform(v, q)
	case tree.Input, tree.Output:
		c.declareArrayed(v)
		c.placeInterface(v, q)
		attributesHaveLayouts := c.ES || c.Has(layoutOnAttributes)
		if word == "attribute" && v.Location != tree.Unset && !attributesHaveLayouts {
			c.errorf(v.Pos, "an 'attribute' cannot have a location: declare it with 'in'")
		}
		v.Fetched = word == "inout"
		if v.Fetched {
			c.takeCoherence(v, q)
		}
		allowed |= c.checkInterface(v, word == "varying")
	}
	if q.storage.Word != "" || q.flags&^allowed != 0 || len(q.layout) > 0 {
		c.restrict(q, allowed, "the "+v.Storage.String()+" '"+v.Name+"'")
	}
}

// introduce puts a variable in scope and returns it, unless it redeclares an
// array to give it a size. Then it returns that array.
func (c *checker) introduce(v *tree.Variable) *tree.Variable {
	if sym := c.inThisScope(v.Name); sym != nil && sym.variable != nil && !sym.member {
		old := sym.variable
		isSameArray := old.Type.IsUnsized() && v.Type.Kind == types.Array && types.Equal(old.Type.Elem, v.Type.Elem)
		if isSameArray && old.Storage == v.Storage {
			c.setSize(old.Type, v.Type.Len, v.Pos)
			old.Init, old.Value = v.Init, v.Value
			old.Flags |= v.Flags
			return old
		}
	}
	c.declare(&symbol{name: v.Name, pos: v.Pos, variable: v})
	if v.Storage != tree.Local {
		c.unit.Globals = append(c.unit.Globals, v)
	} else if v.Type.IsUnsized() {
		c.unsized = append(c.unsized, v.Type)
	}
	return v
}

func (c *checker) setSize(t *types.Type, length int, at token.Pos) {
	if length != types.Unsized && length < t.Needed {
		c.errorf(at, "the array is already indexed with %d, so it cannot have %d elements", t.Needed-1, length)
	}
	t.Len = length
}
