package syntax

import (
	"nirlab/compiler/internal/glsl/token"
	"nirlab/internal/limits"
)

func (p *parser) declaration() Stmt {
	if p.atKeyword("precision") {
		return p.precision()
	}
	d := p.startDeclaration()
	if len(d.Qualifiers) > 0 {
		switch after := p.peek(1).Kind; {
		case p.accept(token.Semicolon):
			return d
		case p.at(token.Ident) && after == token.LeftBrace:
			return p.block(d)
		case p.at(token.Ident) && (after == token.Semicolon || after == token.Comma):
			p.declarators(d)
			return d
		}
	}
	d.Type = p.typeSpecifier()
	if p.at(token.Ident) && p.peek(1).Kind == token.LeftParen {
		return p.function(d)
	}
	if !p.accept(token.Semicolon) {
		p.declarators(d)
	}
	return d
}

// startDeclaration reads the qualifiers of a declaration.
func (p *parser) startDeclaration() *Declaration {
	d := p.arena.declarations.New()
	d.Node = p.here()
	d.Qualifiers = p.qualifiers()
	return d
}

// qualifiedType reads a declaration up to its names.
func (p *parser) qualifiedType() *Declaration {
	d := p.startDeclaration()
	d.Type = p.typeSpecifier()
	return d
}

func (p *parser) precision() Stmt {
	s := &Precision{Node: p.skipKeyword()}
	s.Word = p.peek(0).Text
	if s.Word != "lowp" && s.Word != "mediump" && s.Word != "highp" {
		p.expected("lowp, mediump or highp")
	}
	p.take()
	s.Type = p.typeSpecifier()
	p.expect(token.Semicolon)
	return s
}

func (p *parser) qualifiers() []Qualifier {
	var list []Qualifier
	for p.at(token.Qualifier) && p.peek(0).Text != "unsigned" {
		t := p.take()
		q := Qualifier{Pos: t.Pos, Word: t.Text}
		switch t.Text {
		case "layout":
			q.Layout = p.layout()
		case "subroutine":
			if p.at(token.LeftParen) {
				q.Layout = p.layout()
			}
		}
		list = append(list, q)
	}
	return list
}

func (p *parser) layout() []LayoutID {
	var list []LayoutID
	p.expect(token.LeftParen)
	for more := true; more; more = p.accept(token.Comma) {
		if !p.at(token.Ident) && p.peek(0).Text != "shared" {
			p.expected("the name of a layout qualifier")
		}
		name := p.take()
		id := LayoutID{Pos: name.Pos, Name: name.Text}
		if p.accept(token.Assign) {
			id.Value = p.assignment()
		}
		list = append(list, id)
	}
	p.expect(token.RightParen)
	return list
}

func (p *parser) typeSpecifier() *Type {
	t := p.arena.types.New()
	t.Pos = p.peek(0).Pos
	switch {
	case p.acceptKeyword("struct"):
		if !p.at(token.LeftBrace) {
			t.Name = p.name().Text
		}
		t.Members = p.members()
	case p.peek(0).Text == "unsigned" && p.peek(1).Text == "int": // EXT_gpu_shader4's spelling
		p.next += 2
		t.Name = "uint"
	case p.at(token.TypeName) || p.at(token.Ident):
		t.Name = p.take().Text
	default:
		p.expected("a type")
	}
	t.Sizes = p.arraySizes()
	return t
}

func (p *parser) arraySizes() []*Expr {
	var sizes []*Expr
	for p.at(token.LeftBracket) {
		if len(sizes) == limits.Nesting {
			token.Fatalf(p.peek(0).Pos, "arrays nest deeper than the limit of %d", limits.Nesting)
		}
		if p.peek(1).Kind == token.RightBracket {
			p.next += 2
			sizes = append(sizes, nil)
		} else {
			p.enter(&p.brackets, "brackets")
			p.take()
			sizes = append(sizes, p.assignment())
			p.expect(token.RightBracket)
			p.brackets--
		}
	}
	return sizes
}

// members reads the braces of a struct or a block, which hold at least one member.
func (p *parser) members() []*Declaration {
	p.enter(&p.blocks, "blocks")
	p.expect(token.LeftBrace)
	var list []*Declaration
	for len(list) == 0 || !p.accept(token.RightBrace) {
		d := p.qualifiedType()
		p.declarators(d)
		list = append(list, d)
	}
	p.blocks--
	return list
}

// declarators reads the names of a declaration and its semicolon.
func (p *parser) declarators(d *Declaration) {
	d.Names = p.arena.declarators.Make(1)[:0] // most have one
	for more := true; more; more = p.accept(token.Comma) {
		declarator := p.declarator()
		if p.accept(token.Assign) {
			declarator.Init = p.initializer()
		}
		d.Names = append(d.Names, declarator)
	}
	p.expect(token.Semicolon)
}

// declarator reads a name and its array sizes.
func (p *parser) declarator() Declarator {
	name := p.name()
	sizes := p.arraySizes()
	return Declarator{Pos: name.Pos, Name: name.Text, Sizes: sizes}
}

func (p *parser) block(d *Declaration) Stmt {
	name := p.take()
	d.Type = &Type{Pos: name.Pos, Name: name.Text, Members: p.members()}
	if p.at(token.Ident) {
		d.Names = []Declarator{p.declarator()}
	}
	p.expect(token.Semicolon)
	return &Block{*d}
}

func (p *parser) function(head *Declaration) Stmt {
	name := p.take()
	f := &Function{Node: Node{name.Pos}, Qualifiers: head.Qualifiers, Result: head.Type, Name: name.Text}
	p.expect(token.LeftParen)
	if !p.acceptEmptyList() {
		for more := true; more; more = p.accept(token.Comma) {
			f.Params = append(f.Params, p.parameter())
		}
		p.expect(token.RightParen)
	}
	if p.at(token.LeftBrace) {
		f.Body = p.compound()
	} else {
		p.expect(token.Semicolon)
	}
	return f
}

func (p *parser) parameter() *Declaration {
	d := p.qualifiedType()
	declarator := Declarator{Pos: d.Pos}
	if p.at(token.Ident) {
		declarator = p.declarator()
	}
	d.Names = []Declarator{declarator}
	return d
}
