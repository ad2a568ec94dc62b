package rules

// Family is some built-in rules that not every release has, with a switch of their own. A topic of its
// name belongs to it, and so does a rule whose third element names the switch.
type Family struct {
	Name  string
	Usual bool // it is on, unless the target says otherwise
	Help  string
}

// Switch returns the name by which users and guards know the family.
func (f Family) Switch() string { return "algebraic." + f.Name }

// Families lists them. Those of the case studies are fields of Selection.
var Families = []Family{
	{"choices", false,
		"Takes comparisons and signs into a select with a constant, and makes a select of a product with a boolean."},
	{"signs", false, "Takes negations, magnitudes and constant terms off the sides of a comparison, and off an flrp."},
	{"ranges", false, "Drops the bounds and saturations that the ranges of their operands decide."},
	{"products", false, "Writes x + x, and the powers 3, 5, 6 and 8, as products, and scales a dot product once."},
	{"fractions", false, "Recognizes a fraction, a floor or a ceiling that is written out."},
	{"bits", false, "Tests bits and unsigned numbers against zero where they stand."},
	{"shared_chains", false, "Moves a constant along a chain of sums or products whose result has several readers."},
	{"long_sums", false, "Starts a sum of up to four products with its last term, unless that is a constant."},
	{"fused_fade", false, "Writes flrp(a, 0, t) as a - a * t, which fuses, and not as a * (1 - t)."},
	{"constant_first", false, "Writes a product whose constants have folded with that constant first."},
	{"fuse_before_select", false, "Takes a term that both arms of a select add out of them only after fusion."},
	{"mirror_saturation", true, "Turns 1 - fsat(x) into fsat(1 - x)."},
	{"constant_lerps", true, "Recognizes an flrp that is written out and starts at a constant."},
	{"shared_shifts", true, "Does logic before a shift that both operands have."},
	{"shared_selects", true, "Joins the conditions of nested selects, even if the inner one has other readers."},
	{"opposite_terms", true, "Turns a + b == 0 into a == -b for integers."},
}

// FamilySet has a bit for each of Families that is not as usual.
type FamilySet uint32

// With returns the set with the family at a position switched on or off.
func (set FamilySet) With(family int, on bool) FamilySet {
	if on == Families[family].Usual {
		return set &^ (1 << family)
	}
	return set | 1<<family
}

func (set FamilySet) has(family int) bool { return Families[family].Usual == (set>>family&1 == 0) }
