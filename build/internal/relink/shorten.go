package relink

// Go's pointers have 64 bits and WebAssembly's 32, so the linker widens the stack pointer,
// adds to it and narrows it again. A load or a store can add a constant by itself:
//
//	local.get $sp  i64.extend_i32_u  i64.const 8  i64.add  i32.wrap_i64  i64.load
//	local.get $sp  i64.load offset=8

// shorten takes out the conversions that Go's 64-bit pointers put around addresses in the
// stack frame, and puts each address's constant into the load or store that uses it.
func shorten(code []instruction) []instruction {
	var out []instruction
	for at := 0; at < len(code); at++ {
		rest := code[at:]
		isFrameAddress := begins(rest, localGet, i64ExtendU, i64Const, i64Add, i32WrapI64) && rest[0].n == spLocal
		isRoundTrip := begins(rest, i64ExtendU, i32WrapI64)
		isNegatedTwice := begins(rest, i32Eqz, i32Eqz, brIf) || begins(rest, i32Eqz, i32Eqz, ifThen)
		switch {
		case isFrameAddress && rest[2].n >= 0:
			out = append(out, rest[0])
			if access := addressUser(rest[5:]); access != nil {
				access.n += rest[2].n
			} else {
				out = append(out, instruction{op: i32Const, n: rest[2].n}, instruction{op: i32Add})
			}
			at += 4
		case isRoundTrip, isNegatedTwice:
			at++
		default:
			out = append(out, rest[0])
		}
	}
	return out
}

func begins(code []instruction, ops ...byte) bool {
	for at, op := range ops {
		if at == len(code) || code[at].op != op {
			return false
		}
	}
	return true
}

// addressUser returns the load or store whose address is the value on top of the stack, if it is plain to see.
func addressUser(code []instruction) *instruction {
	above := 0 // values on top of the address
	for at := range code {
		pops, pushes, known := code[at].stackEffect()
		if pops == above+1 && code[at].accessesMemory() {
			return &code[at]
		}
		if !known || pops > above {
			break
		}
		above += pushes - pops
	}
	return nil
}

// stackEffect knows the instructions that most often make a value to store.
func (i instruction) stackEffect() (pops, pushes int, known bool) {
	switch {
	case i.op == localGet, i.op == globalGet, i.op >= i32Const && i.op <= f64Const:
		return 0, 1, true
	case i.loads(), i.op == i32WrapI64, i.op == i64ExtendU:
		return 1, 1, true
	case i.op == i64Add:
		return 2, 1, true
	case i.stores():
		return 2, 0, true
	}
	return 0, 0, false
}
