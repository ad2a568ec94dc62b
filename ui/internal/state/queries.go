package state

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
)

// The ids of the listing viewers.
const (
	IRViewer       = "ir-viewer"
	AssemblyViewer = "assembly-viewer"
	StepViewer     = "step-viewer"
)

// Viewers lists the listing viewers.
var Viewers = []string{IRViewer, AssemblyViewer, StepViewer}

// Want is a query whose answer fills one part of the page, its slot.
// A slot keeps its last answer until the next comes, so that the page does not flicker.
type Want struct {
	Slot     string
	Revision int
	Query    protocol.Query
}

type answer struct {
	to    Want
	reply *protocol.Reply
}

func (s *State) want(slot string, query protocol.Query) Want {
	return Want{Slot: slot, Revision: s.Revision, Query: query}
}

func (s *State) wantOf(kind protocol.Kind) Want {
	return s.want(string(kind), protocol.Query{Kind: kind})
}

// Run wants both sides compiled.
func (s *State) Run() Want { return s.wantOf(protocol.Run) }

// check wants some of the user's rules checked. The answer holds for as long as their text and their base do.
func (s *State) check(first int) Want {
	query := s.aboutRules(protocol.Check)
	query.Rules = s.Open.Rules
	query.First = first
	return Want{Slot: fmt.Sprint(query.Kind, first), Query: query}
}

// Checked is how far the check of the user's rules has come.
type Checked struct {
	Checks []experiment.RuleCheck
	// Left counts the rules that the page leaves to the command. Error says why the check ended early.
	Left  int
	Error string
	// next is the want that carries it on, if any.
	next []Want
}

// Checked joins the answers about the rules as they are now.
func (s *State) Checked() (c Checked) {
	for {
		want := s.check(len(c.Checks))
		reply, current := s.Answer(want)
		if !current {
			c.next = []Want{want}
			return c
		}
		c.Checks = append(c.Checks, reply.Checks...)
		if reply.Unchecked == 0 || len(c.Checks) >= protocol.MostRules {
			c.Left = reply.Unchecked
			c.Error = reply.Error
			return c
		}
	}
}

// aboutRules returns a query about the side that the editor's rules apply to.
func (s *State) aboutRules(kind protocol.Kind) protocol.Query {
	side := s.Open.RulesSide
	return protocol.Query{Kind: kind, New: protocol.Place{Side: side}, Base: s.baseDigests()[side]}
}

// CountBase wants the base's rules counted. Which are idle depends on the target and its options alone.
func (s *State) CountBase() Want {
	query := s.aboutRules(protocol.CountBase)
	query.Base += s.Chip(s.Open.RulesSide) + protocol.JSON(s.Open.Settings[s.Open.RulesSide])
	return Want{Slot: string(query.Kind), Query: query}
}

// BaseRules wants those of the base that match the search.
func (s *State) BaseRules() Want {
	query := s.aboutRules(protocol.BaseRules)
	query.Search = s.Searches[BuiltInRulesTab]
	return s.want(string(query.Kind), query)
}

// Verify wants both sides searched for a miscompile.
func (s *State) Verify() Want { return s.wantOf(protocol.Verify) }

// Figures wants the statistics on a platform.
func (s *State) Figures(platform string) Want {
	return s.want("figures on "+platform, protocol.Query{Kind: protocol.Figures, Platform: platform})
}

// Profile wants the register pressure of the chosen variant.
func (s *State) Profile() Want {
	chosen := s.Chosen()
	place := protocol.Place{Stage: chosen.Stage, Variant: chosen.Variant}
	return s.want(string(protocol.Profile), protocol.Query{Kind: protocol.Profile, New: place})
}

// Draw wants the fragment shader's image.
func (s *State) Draw() Want { return s.withUniforms(protocol.Draw) }

// Uniforms wants those of the image. They come apart from it, so that a value that makes it hang can be changed.
func (s *State) Uniforms() Want { return s.withUniforms(protocol.Uniforms) }

func (s *State) withUniforms(kind protocol.Kind) Want {
	var lines strings.Builder
	for _, name := range slices.Sorted(maps.Keys(s.Open.Uniforms)) {
		lines.WriteString(name + "=" + s.Open.Uniforms[name] + "\n")
	}
	return s.want(string(kind), protocol.Query{Kind: kind, Uniforms: lines.String()})
}

// pickedValue is one that the cursor is on, in a viewer.
type pickedValue struct {
	viewer string
	// isOld says that its line is only in the older listing.
	isOld  bool
	number int
}

func (s *State) pickValue(viewer, value string) {
	mark, number, _ := strings.Cut(value, "%")
	s.picked = pickedValue{viewer: viewer, isOld: mark == string(protocol.Removed)}
	var err error
	if s.picked.number, err = strconv.Atoi(number); err != nil {
		s.picked = pickedValue{}
	}
}

// Story wants to know what made the value under the cursor, if there is one.
func (s *State) Story() (w Want, isPicked bool) {
	if s.picked.viewer == "" || !s.Shows(s.picked.viewer) {
		return Want{}, false
	}
	listing := s.Listing(s.picked.viewer).Query
	query := protocol.Query{Kind: protocol.Story, New: listing.New, Value: s.picked.number}
	if s.picked.isOld || !listing.New.Exists() {
		query.New = listing.Old
	}
	return s.want(string(query.Kind), query), query.New.Exists()
}

// Listing wants what a viewer shows. There is nothing to show when neither of the query's places exists.
func (s *State) Listing(viewer string) Want {
	query := protocol.Query{Kind: protocol.Listing, OnlyChanges: s.Mode == OnlyChanges, Loose: s.Loose}
	switch viewer {
	case IRViewer:
		query.Old, query.New = s.finalIR(protocol.Before), s.finalIR(protocol.After)
	case AssemblyViewer:
		query.Old, query.New = s.assembly(protocol.Before), s.assembly(protocol.After)
	case StepViewer:
		if s.Across {
			query.Old, query.New = s.acrossChosenStep()
			break
		}
		query.Old, query.New = s.aroundChosenStep()
		// Values keep their numbers from pass to pass, so here each that differs is a change.
		query.Loose = false
		query.Focus = s.focus
	}
	switch s.Mode {
	case OnlyOld:
		query.New = protocol.Place{}
	case OnlyNew:
		query.Old = protocol.Place{}
	}
	return s.want(viewer, query)
}

// Empty reports whether a listing has no program to show.
func (w Want) Empty() bool { return !w.Query.Old.Exists() && !w.Query.New.Exists() }

// Shows reports whether a viewer is on the screen.
func (s *State) Shows(viewer string) bool {
	switch viewer {
	case IRViewer:
		return s.Detail == IRTab || s.Detail == LinkedTab
	case AssemblyViewer:
		return s.Detail == AssemblyTab || s.Detail == LinkedTab
	}
	return s.Detail == StepTab
}

// Answer returns the last reply in a want's slot, or nil, and whether that is the reply to this very want.
func (s *State) Answer(w Want) (reply *protocol.Reply, current bool) {
	last := s.answers[w.Slot]
	return last.reply, last.to == w
}

// Next returns the most urgent query that is still unanswered.
func (s *State) Next() (Want, bool) {
	return find(s.wants(), func(w Want) bool {
		_, current := s.Answer(w)
		return !current
	})
}

// Busy reports whether any answer is still to come.
func (s *State) Busy() bool {
	_, waiting := s.Next()
	return waiting
}

// wants lists what the screen needs, the most urgent first.
func (s *State) wants() []Want {
	if s.Asleep() {
		return nil
	}
	if s.Catalogue == nil {
		// It borrows the run's slot, so that a failure shows in place of the statistics.
		return []Want{s.want(s.Run().Slot, protocol.Query{Kind: protocol.Catalogue})}
	}
	wants := []Want{s.Run()}
	if reply, current := s.Answer(s.Run()); !current || reply.Error != "" {
		return wants // the rest name steps of this run
	}
	if s.errand.Kind != "" {
		wants = append(wants, s.want("errand", s.errand))
	}
	if s.Chosen().Exists() && (s.Embed == nil || len(s.Embed.Details()) > 0) {
		wants = append(wants, s.detailWants()...)
	}
	if s.HasBase() && s.Embed == nil {
		wants = append(wants, s.CountBase())
	}
	if s.HasBase() && s.RulesPane == BuiltInRulesTab {
		wants = append(wants, s.BaseRules())
	}
	if strings.TrimSpace(s.Open.Rules) != "" {
		wants = append(wants, s.Checked().next...)
	}
	return wants
}

func (s *State) detailWants() []Want {
	var wants []Want
	for _, viewer := range Viewers {
		if listing := s.Listing(viewer); s.Shows(viewer) && !listing.Empty() {
			wants = append(wants, listing)
		}
	}
	if story, isPicked := s.Story(); isPicked {
		wants = append(wants, story)
	}
	switch s.Detail {
	case PressureTab:
		wants = append(wants, s.Profile())
	case PlatformsTab:
		for _, platform := range s.ComparablePlatforms() {
			wants = append(wants, s.Figures(platform.Name))
		}
	case ImageTab:
		wants = append(wants, s.Uniforms(), s.Draw())
	case VerifyTab:
		wants = append(wants, s.Verify())
	}
	return wants
}

// Receive takes the reply to a want. One that came too late is dropped.
func (s *State) Receive(w Want, reply *protocol.Reply) {
	switch {
	case reply.Catalogue != nil:
		s.Catalogue = reply.Catalogue
		s.dropDefaults()
	case !slices.Contains(s.wants(), w):
	case w.Query == s.errand:
		s.errand = protocol.Query{}
		s.finishErrand(w.Query, reply)
	default:
		s.answers[w.Slot] = answer{w, reply}
	}
}

func (s *State) finishErrand(query protocol.Query, reply *protocol.Reply) {
	switch {
	case reply.Error != "":
		s.notify(reply.Error)
	case query.Kind == protocol.Text && s.Embed != nil: // an embed has one document
		s.Open.Source, s.Open.Extension = reply.Text, ".ir"
		s.Revision++
	case query.Kind == protocol.Text:
		step := &Document{
			Name:       s.Open.Name + "-step",
			Extension:  ".ir",
			Source:     reply.Text,
			FromCorpus: s.Open.FromCorpus,
		}
		step.takeSetup(s.Open)
		s.add(step)
	case reply.Parting.Exists():
		s.showStep(reply.Parting, 0)
		s.Across = true
	default:
		s.notify(reply.Text)
		s.noticeIsOfResults = true
	}
}
