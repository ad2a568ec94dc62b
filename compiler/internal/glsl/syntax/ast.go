// Package syntax parses the tokens of a GLSL source into a tree. It knows no
// scopes or types, so it leaves every rule that needs them to the checker.
package syntax

import "nirlab/compiler/internal/glsl/token"

// ExprKind is the form of an expression.
type ExprKind uint8

// The forms, with the fields of Expr that each uses.
const (
	Name        ExprKind = iota // Text
	Number                      // Text
	Boolean                     // Text
	Prefix                      // Op Args[0]
	Postfix                     // Args[0] Op
	Binary                      // Args[0] Op Args[1], the comma included
	Assign                      // Args[0] Op Args[1]
	Conditional                 // Args[0] ? Args[1] : Args[2] ? Args[3] : ... : Args[last]
	Index                       // Args[0][Args[1]]
	Field                       // Args[0].Text
	Method                      // Args[0].Text(Args[1:])
	Call                        // Text(Args): a function, or a struct's constructor
	Construct                   // Type(Args)
	List                        // {Args}
)

// Expr is an expression. A long chain of binary operators is as deep as it is
// long on its left side, so walk that side with a loop.
type Expr struct {
	Kind ExprKind
	Op   token.Kind
	Pos  token.Pos
	Text string
	Args []*Expr
	Type *Type
}

// Type is a type as written.
type Type struct {
	Pos     token.Pos
	Name    string         // empty for an anonymous struct
	Members []*Declaration // of a struct that is defined here
	Sizes   []*Expr        // of array dimensions, outermost first; nil for []
}

// Qualifier is a word such as uniform or flat, or layout or subroutine with its list.
type Qualifier struct {
	Pos    token.Pos
	Word   string
	Layout []LayoutID
}

// LayoutID is one entry of a layout qualifier.
type LayoutID struct {
	Pos   token.Pos
	Name  string
	Value *Expr // nil without "="
}

// Declarator is one name of a declaration.
type Declarator struct {
	Pos   token.Pos
	Name  string
	Sizes []*Expr
	Init  *Expr
}

// Stmt is a statement, or a declaration at the top level of a source.
type Stmt interface{ Start() token.Pos }

// Node is where a statement starts.
type Node struct{ Pos token.Pos }

// Start returns the place of the statement's first token.
func (n Node) Start() token.Pos { return n.Pos }

type (
	// Declaration declares variables, members or a parameter. Without a Type
	// it qualifies existing Names, or sets defaults when there are none.
	Declaration struct {
		Node
		Qualifiers []Qualifier
		Type       *Type
		Names      []Declarator
	}

	// Block is an interface block. Its Type holds the name and the members, and
	// Names the instance name if there is one.
	Block struct{ Declaration }

	// Precision sets the default precision of a type.
	Precision struct {
		Node
		Word string
		Type *Type
	}

	// Function is a prototype, or with a Body a definition. Pos is its name's.
	Function struct {
		Node
		Qualifiers []Qualifier
		Result     *Type
		Name       string
		Params     []*Declaration // each with one Declarator, whose name may be empty
		Body       *Compound
	}

	// Compound is statements between braces.
	Compound struct {
		Node
		List []Stmt
	}

	// Expression is an expression as a statement; X is nil for a lone semicolon.
	Expression struct {
		Node
		X *Expr
	}

	// If is a chain of if and else-if arms, kept flat so that its length is not depth.
	If struct {
		Node
		Arms []Arm
		Else Stmt
	}

	// Loop is a for, while or do loop.
	Loop struct {
		Node
		Init      Stmt
		Condition Stmt // an *Expression, a *Declaration or nil
		Step      *Expr
		Body      Stmt
		TestsLast bool
	}

	// Switch has its labels among the statements of its Body.
	Switch struct {
		Node
		Selector *Expr
		Body     *Compound
	}

	// Label is a case, or with no Value the default.
	Label struct {
		Node
		Value *Expr
	}

	// Jump is break, continue, return, discard, or an extension's kind of discard.
	Jump struct {
		Node
		Word  string
		Value *Expr
	}
)

// Arm is a condition and the statement that it guards.
type Arm struct {
	Condition *Expr
	Body      Stmt
}
