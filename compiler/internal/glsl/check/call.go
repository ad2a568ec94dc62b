package check

import (
	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/syntax"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

func (c *checker) call(e *syntax.Expr) *tree.Expr {
	switch sym := c.visible[e.Text]; {
	case sym != nil && sym.typ != nil:
		return c.construct(e.Pos, sym.typ, c.exprList(e.Args))
	case sym.isSubroutineUniform():
		return c.subroutineCall(e, sym, nil)
	case sym != nil && sym.variable != nil && !c.separateNamespaces():
		return c.invalidf(e.Pos, "'%s' is not a function here: it is the variable declared on line %d", e.Text,
			sym.pos.Line)
	case c.isFtransform(e):
		matrix := c.name("gl_ModelViewProjectionMatrix", e.Pos)
		vertex := c.name("gl_Vertex", e.Pos)
		return c.binary(token.Star, e.Pos, matrix, vertex)
	}
	openSamplers := c.openSamplers(e)
	args := c.arena.Args.Make(len(e.Args))
	for i, arg := range e.Args {
		args[i] = c.operand(arg)
	}
	if anyInvalid(args...) {
		return c.invalid(e.Pos)
	}
	if openSamplers != nil {
		c.shapeSamplers(e.Text, args, openSamplers)
	}
	c.allowSamplerless(e.Text, args)
	callee, ok := c.resolve(e, args)
	if !ok {
		return c.invalid(e.Pos)
	}
	for i, param := range callee.params {
		args[i] = c.argument(args[i], param)
	}
	if callee.function != nil {
		return c.userCall(e.Pos, callee.function, args)
	}
	x := c.node(tree.BuiltinCall, e.Pos, callee.overload.Result, args...)
	x.Builtin = callee.overload
	if e.Text == "barrier" && c.unit.Stage == ir.TessControl {
		c.checkPatchBarrier(x)
	}
	if !x.Builtin.Pure || !c.Has(lang.After110) { // in 1.10 no call is a constant expression
		return x
	}
	return c.fold(x)
}

// isFtransform reports whether a call is to the one built-in function that reads built-in variables.
func (c *checker) isFtransform(e *syntax.Expr) bool {
	exists := c.unit.Stage == ir.Vertex && !c.ES
	return exists && e.Text == "ftransform" && len(e.Args) == 0 && c.functions[e.Text] == nil
}

// separateNamespaces reports whether a variable may share its name with a function.
func (c *checker) separateNamespaces() bool { return !c.AtLeast(120, 100) || c.Lenient }

func (c *checker) userCall(at token.Pos, f *tree.Function, args []*tree.Expr) *tree.Expr {
	for i, arg := range args {
		dropped := memoryFlags(arg) &^ f.Vars[i].Flags
		if arg.Type.Innermost().Kind == types.Image && dropped != 0 {
			c.errorf(arg.Pos, "the parameter must keep this image's qualifier '%s'", flagWord(dropped))
		}
	}
	x := c.node(tree.Call, at, f.Result, args...)
	x.Func = f
	if c.function != nil {
		c.function.Calls = append(c.function.Calls, x)
	}
	return x
}

// argument checks what a parameter asks of its argument beyond the type. One
// that is written keeps its own type: it is converted on the way back.
func (c *checker) argument(x *tree.Expr, param builtin.Param) *tree.Expr {
	if param.Role != builtin.Out && param.Role != builtin.Memory {
		c.checkReadable(x)
	}
	switch param.Role {
	case builtin.Out, builtin.InOut:
		c.checkWritable(x)
		return x
	case builtin.Constant, builtin.Component, builtin.Cluster, builtin.Stream:
		c.checkConstantArgument(x, param.Role)
	case builtin.ReadImage, builtin.WriteImage, builtin.UpdateImage:
		c.checkImageAccess(x, param.Role)
	case builtin.Memory:
		c.checkAtomicOperand(x)
	case builtin.Interpolant:
		c.checkInterpolant(x)
	}
	return c.convert(x, param.Type)
}

func (c *checker) checkConstantArgument(x *tree.Expr, role builtin.Role) {
	switch {
	case x.Const == nil:
		c.errorf(x.Pos, "this argument must be a constant expression")
	case role == builtin.Component && x.Const[0].Bits(0) >= ir.MaxComps:
		c.errorf(x.Pos, "the component must be 0, 1, 2 or 3")
	case role == builtin.Stream:
		c.checkStream(x)
	case role == builtin.Cluster && !isPowerOfTwo(int(int32(x.Const[0].Bits(0)))):
		c.errorf(x.Pos, "the size of a cluster must be a power of two")
	}
}

func isPowerOfTwo(n int) bool { return n > 0 && n&(n-1) == 0 }

func (c *checker) checkImageAccess(image *tree.Expr, role builtin.Role) {
	flags := memoryFlags(image)
	if role != builtin.WriteImage && flags&tree.WriteOnly != 0 {
		c.errorf(image.Pos, "this image is writeonly, so it cannot be read")
	} else if role != builtin.ReadImage && flags&tree.ReadOnly != 0 {
		c.errorf(image.Pos, "this image is readonly, so it cannot be written")
	}
}

func (c *checker) checkAtomicOperand(x *tree.Expr) {
	v := x.Root()
	if v == nil || v.Storage != tree.Buffer && v.Storage != tree.Shared && v.Storage != tree.TaskPayload {
		c.errorf(x.Pos, "an atomic function works only on buffer and shared variables")
	} else {
		c.checkWritable(x)
	}
}

func (c *checker) checkInterpolant(x *tree.Expr) {
	v := x.Root()
	if v == nil || v.Storage != tree.Input {
		c.errorf(x.Pos, "only an input of the shader can be interpolated")
	} else if x.Kind == tree.Swizzle && (x.Type.IsVector() || c.ES) && !c.unit.Vulkan {
		c.require(lang.Since(440, lang.Never), x.Pos, "interpolating a swizzle")
	}
}
