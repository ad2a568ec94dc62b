// Package tree is a checked GLSL source: every name resolved, every type known,
// every conversion explicit and every constant expression computed.
package tree

import (
	"math"

	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// ExprKind is the form of an expression.
type ExprKind uint8

// The forms, with the fields of Expr that each uses.
const (
	Constant    ExprKind = iota // Const alone
	Ref                         // Var
	Unary                       // Op Args[0]
	Binary                      // Args[0] Op Args[1]
	Assign                      // Args[0] Op Args[1], where ++x is x += 1
	PostAssign                  // as Assign, but its value is the old one
	Conditional                 // Args[0] ? Args[1] : Args[2] ? Args[3] : ... : Args[last]
	Index                       // Args[0][Args[1]]
	Field                       // field number Field of Args[0]
	Swizzle                     // the components Swizzle of Args[0]
	Construct                   // Type(Args), conversions included
	BuiltinCall                 // Builtin(Args)
	Call                        // Func(Args)
	Length                      // of Args[0], an array that linking or its buffer sizes
	Dereference                 // the block that Args[0] points to; Var describes it
)

// Expr is an expression. A long chain of binary operators is as deep as it is
// long on its left side, so walk that side with a loop.
type Expr struct {
	Kind ExprKind
	Op   token.Kind
	// Heavy says that it assigns, calls or branches, so that && and || must skip it.
	Heavy   bool
	Swizzle [4]uint8
	Pos     token.Pos
	Field   int
	Type    *types.Type
	Args    []*Expr
	Const   emit.Value // the value of a constant expression, otherwise nil
	Var     *Variable
	Func    *Function
	Builtin *builtin.Overload
}

// IsAccess reports whether x picks a part of Args[0].
func (x *Expr) IsAccess() bool { return x.Kind == Index || x.Kind == Field || x.Kind == Swizzle }

// Root returns the variable that x is a part of, or nil.
func (x *Expr) Root() *Variable {
	for x.IsAccess() {
		x = x.Args[0]
	}
	return x.Var
}

// ConstInt returns the value of a constant integer scalar. One beyond 32 bits gives the nearest that they hold.
func (x *Expr) ConstInt() int {
	bits := x.Const[0].AllBits(0)
	if x.Type.Kind == types.Int {
		return int(min(max(ir.Signed(x.Type.Bits, bits), math.MinInt32), math.MaxUint32))
	}
	return int(min(bits, math.MaxUint32))
}

// Compute applies an expression that is a function of its operands' values
// alone. An Index must have a constant index that is in range.
func (x *Expr) Compute(e *emit.Emitter, args []emit.Value) emit.Value {
	switch x.Kind {
	case Unary:
		return e.Unary(x.Op, x.Type, args[0])
	case Binary:
		return e.Binary(x.Op, x.Args[0].Type, args[0], args[1])
	case Index:
		return emit.Part(x.Args[0].Type, args[0], x.Args[1].ConstInt())
	case Field:
		return emit.Part(x.Args[0].Type, args[0], x.Field)
	case Swizzle:
		return e.Value(args[0][0].Swizzle(x.Swizzle[:x.Type.Rows]...))
	case Construct:
		return e.Construct(x.Type, args, func(i int) types.Kind { return x.Args[i].Type.Kind })
	}
	return x.Builtin.Expand(&builtin.Call{Emitter: e, Overload: x.Builtin, Args: args})
}
