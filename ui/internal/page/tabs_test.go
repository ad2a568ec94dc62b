package page

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"nirlab/internal/include"
	"nirlab/internal/testenv"
	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
)

// profile is one browser with two tabs. As in Chromium, a tab reads its own copy of the storage, which lags behind.
type profile struct {
	*testing.T
	random  *rand.Rand
	disk    map[string]string
	tabs    [2]*browser
	unheard [2][][2]string // by tab: the other's writes that it has yet to see
	typed   []string
	history []string
}

func newProfile(t *testing.T, seed uint64) *profile {
	p := &profile{T: t, random: rand.New(rand.NewPCG(seed, 0)), disk: map[string]string{}}
	for tab := range p.tabs {
		p.tabs[tab] = newBrowser(t, nil)
		p.tabs[tab].onPut = func(key, value string) {
			write(p.disk, key, value)
			p.unheard[1-tab] = append(p.unheard[1-tab], [2]string{key, value})
		}
		p.tabs[tab].answer() // the catalogue
	}
	return p
}

func write(storage map[string]string, key, value string) {
	storage[key] = value
	if value == "" {
		delete(storage, key)
	}
}

// hear lets a tab see some of the other's writes, each with its event or with none.
func (p *profile) hear(tab, writes int) {
	b, withEvents := p.tabs[tab], p.random.IntN(4) > 0
	for _, w := range p.unheard[tab][:writes] {
		write(b.storage, w[0], w[1])
		if withEvents {
			b.page.handle(storageChanged, "", "")
		}
	}
	p.unheard[tab] = p.unheard[tab][writes:]
}

// word returns a text that has never been typed before.
func (p *profile) word() string {
	word := fmt.Sprintf("typed%dend", len(p.typed))
	p.typed = append(p.typed, word)
	return word
}

func pickOne[T any](random *rand.Rand, items []T) T { return items[random.IntN(len(items))] }

// moves are what a user does. None deletes typed text on purpose.
var moves = []struct {
	name string
	make func(p *profile, b *browser)
}{
	{"type in the source", func(p *profile, b *browser) {
		b.start(state.Edit, state.SourceEditor, "// "+p.word()+"\n"+b.texts[state.SourceEditor])
	}},
	{"type a rule", func(p *profile, b *browser) {
		b.start(state.Edit, state.RulesEditor, b.texts[state.RulesEditor]+"# "+p.word()+"\n")
	}},
	{"type a define", func(p *profile, b *browser) {
		b.start(state.SetDefines, "", b.page.state.Open.Defines+"\n"+p.word())
	}},
	{"open", func(p *profile, b *browser) {
		documents := b.page.state.Documents
		firstAndLast := slices.Concat(documents[:2], documents[len(documents)-2:])
		b.start(state.OpenDocument, "", pickOne(p.random, firstAndLast).ID)
	}},
	{"new", func(_ *profile, b *browser) { b.start(state.NewDocument, "", "") }},
	{"remove", func(_ *profile, b *browser) { b.start(state.Discard, "", "") }},
	{"reset", func(_ *profile, b *browser) { b.start(state.ResetSides, "", "") }},
	{"undo", func(_ *profile, b *browser) { b.start(state.ApplyRemedy, "Undo", "") }},
	{"keep both", func(_ *profile, b *browser) { b.start(state.ApplyRemedy, "Keep both", "") }},
	{"catch up", func(_ *profile, b *browser) { b.start(state.CatchUp, "", "") }},
	{"bring back", func(p *profile, b *browser) {
		if bin := b.page.state.Bin; len(bin) > 0 {
			b.start(state.BringBack, pickOne(p.random, bin).Handle(), "")
		}
	}},
	{"empty the bin and undo", func(_ *profile, b *browser) {
		b.start(state.Forget, "", "")
		b.start(state.ApplyRemedy, "Undo", "")
	}},
	{"drop a shader", func(_ *profile, b *browser) { b.start(state.OpenFile, "dropped.vert", vertexShader) }},
	{"drop rules", func(p *profile, b *browser) {
		b.start(state.OpenFile, "rules.py", fmt.Sprintln("#", p.random.IntN(3)))
	}},
	{"follow a link", func(p *profile, b *browser) { b.start(state.OpenLink, "", fusing(p.T).Link("")) }},
	{"drop logs", func(_ *profile, b *browser) {
		b.pick(state.PickLogs, twoLogs, "before.txt", "after.txt")
		b.drain()
	}},
	{"look at a corpus file", func(p *profile, b *browser) {
		b.pick(state.PickShaders, privateFolder, "game")
		b.drain()
		name := pickOne(p.random, []string{"game/sky.vert", "game/sea.vert"})
		b.start(state.OpenProgram, protocol.JSON(protocol.Program{Name: name}), "")
		b.drain()
	}},
	{"share", (*profile).share},
}

// share checks that the dialog lists each file in the link, and that one of the corpus goes in only when chosen.
func (p *profile) share(b *browser) {
	b.start(state.Share, "", "")
	defer b.start(state.CloseShare, "", "")
	b.start(state.SetTitle, "", b.page.state.TypedTitle()+p.word())
	chosen := p.random.IntN(3) == 0
	if chosen {
		b.start(state.SetShared, string(state.SourcePart), "on")
	}
	shared, listed := b.linked(), b.listed()
	if strings.Contains(string(shared.JSON()), secret) && !chosen {
		p.fail("the link holds a file of the corpus: " + string(shared.JSON()))
	}
	for _, source := range shared.Experiment.Sources {
		for _, name := range append(include.Names(source.Text), source.Name) {
			if !strings.Contains(listed, name) {
				p.fail("the link holds " + name + ", and the dialog lists: " + listed)
			}
		}
	}
	hasRules := shared.Experiment.After.Rules != ""
	if hasRules != strings.Contains(listed, "The rules of the side after") {
		p.fail("the dialog is wrong about the rules: " + listed)
	}
}

func (p *profile) step() {
	tab := p.random.IntN(2)
	b := p.tabs[tab]
	p.hear(tab, p.random.IntN(len(p.unheard[tab])+1))
	if p.random.IntN(12) == 0 {
		p.history = append(p.history, fmt.Sprint(tab, ": reload"))
		b.storage = maps.Clone(p.disk)
		p.unheard[tab] = nil
		b.reload()
		b.answer()
		return
	}
	move := pickOne(p.random, moves)
	if p.random.IntN(4) == 0 {
		move = moves[0]
	}
	p.history = append(p.history, fmt.Sprint(tab, ": ", move.name))
	move.make(p, b)
}

// checkReachable opens, in a new tab, all that the menu and the bin offer.
func (p *profile) checkReachable() {
	b := newBrowser(p.T, maps.Clone(p.disk))
	var seen strings.Builder
	look := func() {
		d := b.page.state.Open
		fmt.Fprint(&seen, b.texts, d.Defines, d.Title, d.LogsTitle)
	}
	for _, d := range slices.Clone(b.page.state.Documents) {
		b.start(state.OpenDocument, "", d.ID)
		look()
	}
	for len(b.page.state.Bin) > 0 {
		b.start(state.BringBack, b.page.state.Bin[0].Handle(), "")
		look()
	}
	for _, word := range p.typed {
		if !strings.Contains(seen.String(), word) {
			p.fail(word + " is lost")
		}
	}
}

func (p *profile) fail(what string) {
	p.Fatalf("%s, after\n%s", what, strings.Join(p.history, "\n"))
}

func TestTwoTabsLoseAndLeakNothing(t *testing.T) {
	const seeds, steps, stepsBetweenChecks = 40, 40, 10
	for seed := range uint64(seeds / testenv.OneIn(5)) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			p := newProfile(t, seed)
			for step := 1; step <= steps; step++ {
				p.step()
				if step%stepsBetweenChecks == 0 {
					p.checkReachable()
				}
			}
		})
	}
}
