package preprocess

import (
	"slices"

	"nirlab/compiler/internal/glsl/token"
	"nirlab/internal/include"
)

// A .slang file holds several stages. RetroArch pastes its includes, and then cuts the text at
// each #pragma stage: what precedes the first belongs to all. Both happen before any
// preprocessing, so conditionals have no say in them.

// sectionDirective obeys a directive that concerns sections, and reports whether nothing is left to do for it.
func (p *preprocessor) sectionDirective(name token.Token, args []token.Token) bool {
	switch {
	case p.source.Section == "":
		return false
	case name.Text == "pragma" && len(args) == 2 && args[0].Text == "stage":
		p.otherSection = args[1].Text != p.source.Section
		return true
	case !p.otherSection:
		return false
	case name.Text == "include":
		p.lookForSections(name, args)
	case isOptionalInclude(name, args):
		p.lookForSections(name, args[1:])
	}
	return true
}

// lookForSections reads a file that another stage includes, since this stage may start there.
// If the file is missing, that is for the other stage to report.
func (p *preprocessor) lookForSections(directive token.Token, args []token.Token) {
	if file, found := p.find(args); found && !p.isOpen(file) {
		p.enterFile(file, directive.Pos)
	}
}

func (p *preprocessor) isOpen(file include.File) bool {
	return p.path == file.Path || slices.ContainsFunc(p.suspended, func(in input) bool { return in.path == file.Path })
}

func isOptionalInclude(name token.Token, args []token.Token) bool {
	return name.Text == "pragma" && len(args) > 1 && args[0].Text == "include_optional"
}
