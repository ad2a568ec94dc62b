package ir

import "fmt"

// progressWord starts the line of the text form that holds a Progress.
const progressWord = "resume"

// The phases at which a stage can start that no pass has printed.
const (
	FirstPhase   = "prepare"
	BackEndPhase = "back_end"
)

// Progress says how far a stage has come through the passes. The text form keeps it, so that
// printed IR goes on from where it was: the passes are not made to meet their own output.
// The zero Progress is that of a front end's output. Package passes gives the names their meaning.
type Progress struct {
	Phase string
	// After is the pass of the phase that ran last, or empty at the start of the phase.
	After string
	// Changed counts the loops and if_changed tests around that pass, from the outermost,
	// whose present round has changed something. That decides what follows.
	Changed int32
	// Unlinked is 0 once the interface between the stages is final. Until then it
	// numbers the interface's versions from 1, and two stages fit only at the same version.
	Unlinked int32
	// Line is where the text says all this, if the stage was read from text.
	Line int
}

// IsStarted reports whether the stage has been given to the passes.
func (p *Progress) IsStarted() bool { return p.Phase != "" }

func (p *Progress) properties() []property {
	return []property{number("changed", &p.Changed), number("unlinked", &p.Unlinked)}
}

func (p *Progress) text() string {
	text := fmt.Sprintf("%s phase=%s", progressWord, quoted(p.Phase))
	if p.After != "" {
		text += " after=" + quoted(p.After)
	}
	return text + propertyText(p.properties())
}

func (p *parser) progress() {
	progress := &p.s.Progress
	*progress = Progress{Line: p.number}
	for !p.done() {
		switch key := p.word("a property"); key {
		case "phase":
			p.expect('=')
			progress.Phase = p.word("a phase")
		case "after":
			p.expect('=')
			progress.After = p.word("a pass")
		default:
			p.setProperty(progress.properties(), key)
		}
	}
	if !progress.IsStarted() {
		p.failf("%s needs a phase", progressWord)
	}
}

// InterfaceVersion is Progress.Unlinked, for a front end's output too.
func (s *Shader) InterfaceVersion() int32 {
	if !s.Progress.IsStarted() && !s.Separate {
		return 1
	}
	return s.Progress.Unlinked
}

// checkStagesFit refuses stages that disagree on where their varyings are.
func (p *parser) checkStagesFit() {
	for _, s := range p.program.Shaders {
		next := p.program.Next(s)
		if next != nil && !s.Separate && !next.Separate && s.InterfaceVersion() != next.InterfaceVersion() {
			p.failAtLine(max(s.Progress.Line, next.Progress.Line),
				"the two stages were printed at different points of their linking, "+
					"so their varyings do not fit; print them together")
		}
	}
}
