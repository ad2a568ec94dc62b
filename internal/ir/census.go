package ir

// census counts a shader's instructions as they come and go, so that a pass can
// tell without a walk that it has nothing to work on.
type census struct {
	all     int
	byOp    [OpCount]int32
	vectors int32 // see ComputesVectors
	ever    OpSet
	sizes   uint8 // that a value has ever had; each is a power of two
}

// tally counts an instruction in, with 1, or out, with -1.
func (c *census) tally(in *Instr, change int32) {
	c.all += int(change)
	c.byOp[in.Op] += change
	c.ever[in.Op] = true
	c.sizes |= in.Bits
	if in.Comps >= leastVector[in.Op] {
		c.vectors += change
	}
}

// leastVector gives the size of result from which an op computes on vectors.
var leastVector [OpCount]uint8

func (info *OpInfo) leastVector() uint8 {
	switch {
	case info.Channel != 0, info.Traits&Repacks != 0, info.Traits&Composite != 0 && info.HasFixedWidth():
		return 1
	case info.Class == ClassPhi, info.Class == ClassALU && info.Op != OpMov && !info.Op.IsVec():
		return 2
	}
	return MaxWidth + 1
}

// OpSet is a set of ops.
type OpSet [OpCount]bool

// Len returns the number of instructions, markers included.
func (s *Shader) Len() int { return s.census.all }

// Contains reports whether any instruction has one of the ops.
func (s *Shader) Contains(ops ...Op) bool {
	for _, op := range ops {
		if s.census.byOp[op] > 0 {
			return true
		}
	}
	return false
}

// MayHaveSize is false if no value has any of the bit sizes, which are or'ed together.
func (s *Shader) MayHaveSize(sizes uint8) bool { return s.census.sizes&sizes != 0 }

// IsStraight reports whether the shader has no if and no loop.
func (s *Shader) IsStraight() bool { return s.census.byOp[OpIf]+s.census.byOp[OpLoop] == 0 }

// ComputesVectors reports whether a phi, or an ALU instruction that is no copy, works on several components.
func (s *Shader) ComputesVectors() bool { return s.census.vectors > 0 }

// OpsEver returns the ops that the program's instructions have, or once had.
func (p *Program) OpsEver() (ops OpSet) {
	for _, s := range p.Shaders {
		for op, had := range &s.census.ever {
			ops[op] = ops[op] || had
		}
	}
	return ops
}
