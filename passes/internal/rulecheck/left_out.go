package rulecheck

import (
	"fmt"
	"slices"
	"strings"

	"nirlab/internal/ir"
)

// leftOut lists the inputs on which a hunt that found nothing has not tried the rule.
func leftOut(sizings []*evaluator, allSizes bool) []string {
	var sampled, unmet []uint8
	var denormals, undefined, nans bool
	for _, e := range sizings {
		switch {
		case e.tried == 0:
			unmet = append(unmet, e.widestInput())
		case !e.exhausted:
			sampled = append(sampled, e.widestInput())
		}
		denormals = denormals || slices.ContainsFunc(e.inputs, func(in input) bool { return in.kind == ir.Float32 })
		undefined = undefined || e.metUndefined
		nans = nans || e.resultIsFloat()
	}
	var list []string
	add := func(applies bool, text string) {
		if applies {
			list = append(list, text)
		}
	}
	add(sampled != nil, "most inputs at "+sizesText(sampled))
	add(unmet != nil, "inputs at "+sizesText(unmet)+", where none was found that meets the conditions")
	add(!allSizes, "some bit sizes that the pattern matches")
	add(denormals, "32-bit denormals")
	add(undefined, "inputs on which the pattern is undefined")
	add(nans, "the bits of a NaN")
	return list
}

func (e *evaluator) widestInput() (size uint8) {
	for _, in := range e.inputs {
		size = max(size, in.kind.Bits)
	}
	return size
}

// sizesText writes "16, 32 and 64 bits".
func sizesText(sizes []uint8) string {
	var names []string
	for _, size := range slices.Compact(slices.Sorted(slices.Values(sizes))) {
		names = append(names, fmt.Sprint(size))
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last] + " bits"
	}
	return strings.Join(names, "") + " bits"
}
