package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"nirlab/lab/experiment"
)

// Accuracy says how near nirlab's figures come to those in a log of real Mesa.
type Accuracy struct {
	// Target, if set by whoever compiled the shaders, names what nirlab modelled.
	Target *experiment.Target `json:"target,omitempty"`
	// NoVerdict, if nothing could be compared, says why.
	NoVerdict string `json:"noVerdict,omitempty"`
	// Shaders counts the stages that the log has for the files that nirlab was given.
	// Of those, nirlab has figures for Compiled, and the same SIMD widths for SameWidths.
	Shaders    int `json:"shaders"`
	Compiled   int `json:"compiled"`
	SameWidths int `json:"sameWidths"`
	// Compared counts the variants that both have. The Measures are about these alone.
	Compared int               `json:"compared"`
	Measures []MeasureAccuracy `json:"measures"`
	// OnlyMesa and OnlyNirlab list the other variants of those shaders.
	OnlyMesa   []Key `json:"onlyMesa"`
	OnlyNirlab []Key `json:"onlyNirlab"`
	// Caveats says what else the figures leave out.
	Caveats []Caveat `json:"caveats,omitempty"`
	// Coverage, if set by whoever compiled the shaders, says why nirlab has no figures for some.
	Coverage *experiment.Coverage `json:"coverage,omitempty"`
}

// MeasureAccuracy is about one statistic. An error is a difference over Mesa's figure, or over 1 if that is 0.
type MeasureAccuracy struct {
	Name string `json:"name"`
	// Equal is the share of the variants that have no error.
	Equal float64 `json:"equal"`
	// Half of the variants are within the error Median, and nine in ten within P90.
	Median float64 `json:"median"`
	P90    float64 `json:"p90"`
	// Summed is all differences, without their signs, over Mesa's total.
	Summed float64 `json:"summed"`
	// Worst lists the largest errors, from the largest.
	Worst []Miss `json:"worst"`
}

// Miss is one variant's figure on both sides.
type Miss struct {
	Key
	Mesa   float64 `json:"mesa"`
	Nirlab float64 `json:"nirlab"`
}

func (m Miss) difference() float64 { return math.Abs(m.Nirlab - m.Mesa) }

func (m Miss) error() float64 { return m.difference() / max(m.Mesa, 1) }

// AccuracyOptions choose what an Accuracy holds.
type AccuracyOptions struct {
	Measures []string // by default all that both logs have
	Worst    int      // the most misses to list for each
}

// CompareWithMesa holds nirlab's log to Mesa's. The files are all that nirlab was given, those that failed too.
// There is always a result. The error says that the options ask for a measure that a log does not have.
func CompareWithMesa(mesa, ours *Table, files []string, options AccuracyOptions) (*Accuracy, error) {
	theirs := sideOf(mesa)
	a := &Accuracy{Measures: []MeasureAccuracy{}, OnlyMesa: []Key{}, OnlyNirlab: []Key{}}
	shared := a.pairVariants(theirs, sideOf(ours), files)
	a.Compared = len(shared)
	switch {
	case a.Shaders == 0:
		a.NoVerdict = "the log has none of these files"
		return a, nil
	case a.Compared == 0:
		a.NoVerdict = "no variant has figures on both sides"
		return a, nil
	}
	names := options.Measures
	if names == nil {
		names = slices.DeleteFunc(slices.Clone(ours.measures), func(n string) bool { return mesa.measure(n) == none })
	}
	for _, name := range names {
		misses := missesOf(mesa, ours, shared, name)
		if len(misses) == 0 {
			return a, fmt.Errorf("no variant has a measure named %q on both sides", name)
		}
		a.Measures = append(a.Measures, summarize(ours.measures[ours.measure(name)], misses, options.Worst))
	}
	if len(a.Measures) == 0 {
		a.NoVerdict = "no measure has figures on both sides"
	}
	return a, nil
}

// variantsByShader has the rows of each stage of each file. Its keys have no SIMD width.
type variantsByShader map[Key][]int32

// pairVariants counts the shaders, and returns the rows of the variants that both logs have, Mesa's as before.
func (a *Accuracy) pairVariants(theirs, ours *side, files []string) (shared []match) {
	fileOf := matchFiles(theirs, files)
	var ungiven, unlogged Caveat
	var shaders []Key
	theirRows := variantsByShader{}
	for _, row := range theirs.programs {
		file, isGiven := fileOf[theirs.cleanName(row)]
		if !isGiven {
			ungiven.addProgram(theirs.key(row))
			continue
		}
		shader := Key{file, withoutWidth(theirs.stage(row))}
		if theirRows[shader] == nil {
			shaders = append(shaders, shader)
		}
		theirRows[shader] = append(theirRows[shader], row)
	}
	ourRows := variantsByShader{}
	for _, row := range ours.programs {
		shader := Key{ours.key(row).Name, withoutWidth(ours.stage(row))}
		ourRows[shader] = append(ourRows[shader], row)
		if theirRows[shader] == nil {
			unlogged.addProgram(ours.key(row))
		}
	}
	for _, shader := range shaders {
		shared = append(shared, a.addShader(shader.Name, theirs, theirRows[shader], ours, ourRows[shader])...)
	}
	a.Caveats = withoutEmpty([]Caveat{
		theirs.damaged.about("Damaged records in the log"),
		theirs.varied.about("Variants repeated in the log with other figures, of which the last count"),
		ungiven.about("Variants in the log whose files were not given"),
		unlogged.about("Variants of shaders that the log does not have"),
	})
	return shared
}

func (a *Accuracy) addShader(file string, theirs *side, theirRows []int32, ours *side, ourRows []int32) []match {
	var shared []match
	unpaired := slices.Clone(ourRows)
	for _, row := range theirRows {
		i := slices.IndexFunc(unpaired, func(our int32) bool { return ours.stage(our) == theirs.stage(row) })
		if i < 0 {
			a.OnlyMesa = append(a.OnlyMesa, Key{file, theirs.stage(row)})
			continue
		}
		shared = append(shared, match{row, unpaired[i]})
		unpaired = slices.Delete(unpaired, i, i+1)
	}
	for _, row := range unpaired {
		a.OnlyNirlab = append(a.OnlyNirlab, ours.key(row))
	}
	a.Shaders++
	if len(ourRows) > 0 {
		a.Compiled++
	}
	if len(shared) == len(theirRows) && len(unpaired) == 0 {
		a.SameWidths++
	}
	return shared
}

// missesOf has one for each shared variant with the measure on both sides, equal figures too.
func missesOf(mesa, ours *Table, shared []match, measure string) (misses []Miss) {
	theirNumber, ourNumber := mesa.measure(measure), ours.measure(measure)
	for _, variant := range shared {
		theirFigure, theyHaveIt := mesa.figure(variant.before, theirNumber)
		ourFigure, weHaveIt := ours.figure(variant.after, ourNumber)
		if theyHaveIt && weHaveIt {
			misses = append(misses, Miss{ours.key(variant.after), theirFigure, ourFigure})
		}
	}
	return misses
}

func summarize(name string, misses []Miss, mostListed int) MeasureAccuracy {
	slices.SortStableFunc(misses, func(a, b Miss) int { return cmp.Compare(b.error(), a.error()) })
	var differences, total float64
	wrong := 0
	for _, miss := range misses {
		differences += miss.difference()
		total += miss.Mesa
		if miss.difference() > 0 {
			wrong++
		}
	}
	last := len(misses) - 1
	quantile := func(share float64) float64 { return misses[last-int(share*float64(last))].error() }
	return MeasureAccuracy{
		Name:   name,
		Equal:  1 - float64(wrong)/float64(len(misses)),
		Median: quantile(0.5),
		P90:    quantile(0.9),
		Summed: differences / max(total, 1),
		Worst:  misses[:min(wrong, mostListed)],
	}
}
