package lab

import (
	"fmt"
	"slices"
	"strings"

	"nirlab/internal/ir"
	"nirlab/lab/experiment"
	"nirlab/lab/internal/compile"
)

// An edit to one rule or switch leaves most of a corpus as it was, so a compile with a cache takes
// the first of these ways that is open:
//
//	the same source, switches and rules            -> its figures
//	the source never had an op that a rule needs   -> its figures without the rules
//	the passes leave IR that has been seen before  -> that IR's figures, without the back end

// About what the figures of one variant take in memory, and one ShaderFirings.
const (
	recordBytes  = 1024
	firingsBytes = 64
)

// cacheKeys spell out what decides a compiler's results.
type cacheKeys struct {
	switches, rules cacheKey // the base counts among the switches
	// These are all that the front end reads besides the source, and the back end besides the IR.
	frontEnd, backEnd cacheKey
}

func cacheKeysOf(side *compile.Side, config experiment.Config) cacheKeys {
	target := fmt.Sprintln(side.Platform, side.Driver, side.Release, config.Pipeline)
	backEnd := []string{target, side.Settings["exact"]}
	for _, sw := range side.Backend.Switches() {
		backEnd = append(backEnd, side.Settings.Value(sw))
	}
	switches := keyOf(fmt.Sprint(target, side.Settings, keyOf(config.Base)))
	frontEnd := keyOf(fmt.Sprint(side.Options.GLSL))
	return cacheKeys{switches, keyOf(config.Rules), frontEnd, keyOf(strings.Join(backEnd, " "))}
}

// measured is a source's figures, and the ops that its IR had on the way, if it got as far as the back end.
type measured struct {
	Statistics
	ops *ir.OpSet
}

func (m measured) bytes() int {
	return (1+len(m.Log)+len(m.Diagnostics))*recordBytes + len(m.Firings)*firingsBytes
}

func (c *Compiler) figuresKey(source, rules cacheKey) cacheKey {
	return keyOf([...]cacheKey{source, c.keys.switches, rules})
}

func (c *Compiler) measureWithCache(source experiment.Source) measured {
	figures, sourceKey := &c.Cache.figures, keyOf(source)
	key := c.figuresKey(sourceKey, c.keys.rules)
	if known, found := fetch[measured](figures, key); found {
		return known
	}
	plain, found := fetch[measured](figures, c.figuresKey(sourceKey, keyOf("")))
	if found && plain.ops != nil && !c.side.Rules.MayMatter(plain.ops) {
		return plain
	}
	fresh := c.measureInParts(source, sourceKey)
	figures.keep(key, fresh, fresh.bytes())
	return fresh
}

// measureInParts runs the passes, and takes from the cache what it can of the front end and the back end.
func (c *Compiler) measureInParts(source experiment.Source, sourceKey cacheKey) (m measured) {
	var keys [ir.StageCount]cacheKey
	var reused [ir.StageCount]*stageFigures
	result, firings := c.run(source, compile.Hooks{
		Parse: func(source experiment.Source) (*ir.Program, []experiment.Diagnostic) {
			return c.Cache.parse(c.side, source, keyOf([...]cacheKey{sourceKey, c.keys.frontEnd}))
		},
		Skip: func(shader *ir.Shader) (known bool) {
			keys[shader.Stage] = keyOf([...]cacheKey{keyOf(shader.Canonical()), c.keys.backEnd})
			reused[shader.Stage], known = fetch[*stageFigures](&c.Cache.figures, keys[shader.Stage])
			return known
		},
	})
	defer result.Release()
	if result.Program != nil {
		m.ops = new(result.Program.OpsEver())
	}
	m.Statistics = c.statisticsOf(source, result, func(stage compile.Stage) *stageFigures {
		if known := reused[stage.Shader.Stage]; known != nil {
			return known
		}
		found := c.figuresOf(stage)
		if found.records != nil { // a failure must be diagnosed again
			c.Cache.figures.keep(keys[stage.Shader.Stage], found, len(found.records)*recordBytes)
		}
		return found
	})
	m.Firings = firings
	return m
}

// parsed is a front end's output. It stays as it is; the passes get copies.
type parsed struct {
	program     *ir.Program
	diagnostics []experiment.Diagnostic
}

func (c *Cache) parse(
	side *compile.Side, source experiment.Source, key cacheKey,
) (*ir.Program, []experiment.Diagnostic) {
	if found, known := fetch[parsed](&c.programs, key); known {
		return found.program.WorkingCopy(), slices.Clone(found.diagnostics)
	}
	program, diagnostics := side.Parse(source)
	if program != nil {
		bytes := recordBytes
		for _, shader := range program.Shaders {
			bytes += shader.Footprint()
		}
		c.programs.keep(key, parsed{program.Clone(), slices.Clone(diagnostics)}, bytes)
	}
	return program, diagnostics
}
