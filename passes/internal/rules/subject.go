package rules

import (
	"slices"

	"nirlab/internal/fp"
	"nirlab/internal/ir"
	"nirlab/passes/internal/python"
	"nirlab/passes/internal/ruletext"
)

// defineFrom adds the conditions of a pattern that a text has functions for.
func (lang Language) defineFrom(names ruletext.Names, term *ruletext.Term) {
	for _, name := range term.Conditions {
		if function := names.Function(name); function != nil && lang.Defined[name] == nil {
			lang.Defined[name] = Define(name, func(x Subject) (bool, error) {
				return function(&python.Object{Name: "x", Attribute: x.attribute})
			})
		}
	}
	for _, arg := range term.Args {
		lang.defineFrom(names, arg)
	}
}

// attribute is how a user's Python sees a subject. It returns nil for an unknown name.
func (x Subject) attribute(name string) (value python.Value, err error) {
	switch name {
	case "value", "int", "uint", "float":
		return x.constantAs(name)
	case "is_const":
		value = x.Constant
	case "bit_size":
		value = int64(x.Type.Bits)
	case "op":
		value = x.Op
	case "uses":
		value = int64(x.Uses)
	case "upper_bound":
		value = python.Unsigned(x.UpperBound())
	case "low_zeros":
		value = int64(x.LowZeros())
	case "bits_used":
		value = python.Unsigned(x.BitsUsed())
	default:
		if holds, known := x.Holds(name); known {
			value = holds
		}
	}
	return value, nil
}

func (x Subject) constantAs(name string) (python.Value, error) {
	kind, isChosen := map[string]ir.Kind{"int": ir.Int, "uint": ir.Uint, "float": ir.Float}[name]
	if !isChosen {
		kind = x.Type.Kind
	}
	switch {
	case !x.Constant, kind == ir.Float && !slices.Contains([]uint8{16, 32, 64}, x.Type.Bits):
		return nil, ruletext.ErrDoesNotHold
	case !isChosen && x.Type.Bits == 1:
		return x.Bits != 0, nil
	case kind == ir.Float:
		return fp.Decode(x.Type.Bits, x.Bits), nil
	case kind == ir.Int:
		return x.signed(), nil
	}
	return python.Unsigned(x.Bits), nil
}
