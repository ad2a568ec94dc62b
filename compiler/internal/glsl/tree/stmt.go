package tree

import (
	"nirlab/compiler/internal/glsl/token"
	"nirlab/internal/ir"
)

// Stmt is an *Expr, an *If, a *Loop, a *Switch or a *Jump. Blocks are flattened,
// and a declaration is the assignment of its initializer.
type Stmt interface{ Place() token.Pos }

// Place returns where the expression's operator or name is.
func (x *Expr) Place() token.Pos { return x.Pos }

// Node is where a statement starts.
type Node struct{ Pos token.Pos }

// Place returns where the statement starts.
func (n Node) Place() token.Pos { return n.Pos }

// If is a chain of if and else-if arms.
type If struct {
	Node
	Arms []Arm
	Else []Stmt
}

// Arm is a condition and the statements that it guards.
type Arm struct {
	Condition *Expr
	Body      []Stmt
}

// Loop is any loop. Condition and Step may be nil.
type Loop struct {
	Node
	Condition, Step *Expr
	Body            []Stmt
	TestsLast       bool
}

// Switch is a switch statement.
type Switch struct {
	Node
	Selector *Expr
	Cases    []Case
}

// Case is a run of labels and the statements up to the next label.
type Case struct {
	Node
	Values    []uint32
	IsDefault bool
	Body      []Stmt
}

// Jump is break, continue, return or discard, by the IR's name for it.
type Jump struct {
	Node
	Op    ir.Op
	Value *Expr
}
