package ir

func structureOps() []OpInfo {
	return []OpInfo{
		{Op: OpFunc, Name: "impl", Class: ClassMarker, Indices: []Index{Callee}, Help: "Opens a function."},
		{Op: OpEndFunc, Name: "endimpl", Class: ClassMarker, Help: "Closes a function."},
		{Op: OpIf, Name: "if", Class: ClassMarker, InComps: []uint8{1},
			Help: "Runs the first branch where the condition holds, and the second elsewhere."},
		{Op: OpElse, Name: "else", Class: ClassMarker, Help: "Opens the second branch of an if."},
		{Op: OpEndIf, Name: "endif", Class: ClassMarker, Help: "Joins the branches of an if."},
		{Op: OpLoop, Name: "loop", Class: ClassMarker, Help: "Repeats its body until a break."},
		{Op: OpEndLoop, Name: "endloop", Class: ClassMarker, Help: "Goes back to the top of the loop."},
		{Op: OpBreak, Name: "break", Class: ClassJump, Help: "Leaves the innermost loop."},
		{Op: OpContinue, Name: "continue", Class: ClassJump, Help: "Goes back to the top of the innermost loop."},
		{Op: OpReturn, Name: "return", Class: ClassJump, Help: "Leaves the function."},
		{Op: OpConst, Name: "load_const", Class: ClassConst, Traits: pure, Help: "A constant."},
		{Op: OpUndef, Name: "undefined", Class: ClassUndef, Traits: pure, Help: "A value that nothing has set."},
		{Op: OpPhi, Name: "phi", Class: ClassPhi, Traits: HasResult | Removable | Variadic,
			Help: "The source that belongs to the edge by which control arrived."},
		{Op: OpCall, Name: "call", Class: ClassCall, Traits: Variadic, Indices: []Index{Callee},
			Help: "Calls a function. Results come back through deref arguments."},
		{Op: OpDerefVar, Name: "deref_var", Class: ClassDeref, Traits: pure, OutComps: 1,
			Indices: []Index{Var, DerefType}, Help: "Refers to a variable."},
		{Op: OpDerefArray, Name: "deref_array", Class: ClassDeref, Traits: pure, InComps: []uint8{1, 1}, OutComps: 1,
			Indices: []Index{DerefType}, Help: "Refers to an element of an array, or a component of a vector."},
		{Op: OpDerefStruct, Name: "deref_struct", Class: ClassDeref, Traits: pure, InComps: []uint8{1}, OutComps: 1,
			Indices: []Index{FieldIndex, DerefType}, Help: "Refers to a field of a structure."},
		{Op: OpDerefCast, Name: "deref_cast", Class: ClassDeref, Traits: pure, InComps: []uint8{1}, OutComps: 1,
			Indices: []Index{DerefType, Access, AlignMul, AlignOffset},
			Help:    "Refers to what lies at a 64-bit device address, as the given type."},
	}
}
