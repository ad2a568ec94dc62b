package ir

// discardOps are the three ways to drop a fragment. After each of them the
// invocation has no side effects; they differ in how long it goes on running.
func discardOps() []OpInfo {
	return []OpInfo{
		intrinsic(OpDiscard, "discard", Drops, 0, nil, nil,
			"Drops the fragment. It goes on as a helper for its quad, until a loop repeats."),
		intrinsic(OpDiscardIf, "discard_if", Drops, 0, comps(1), nil, "A discard, if the condition holds."),
		intrinsic(OpDemote, "demote", Drops, 0, nil, nil,
			"Drops the fragment. It goes on as a helper for its quad, to the end."),
		intrinsic(OpDemoteIf, "demote_if", Drops, 0, comps(1), nil, "A demote, if the condition holds."),
		intrinsic(OpTerminate, "terminate", Drops, 0, nil, nil, "Drops the fragment, and stops its invocation."),
		intrinsic(OpTerminateIf, "terminate_if", Drops, 0, comps(1), nil, "A terminate, if the condition holds."),
		intrinsic(OpIsHelperInvocation, "is_helper_invocation", HasResult|Removable, 1, nil, nil,
			"Whether this pixel is a helper by now: from its start, or since it was dropped."),
	}
}

// Unconditional returns the form without a condition of an op that Drops.
func (op Op) Unconditional() Op {
	if op.HasCondition() {
		return op - 1
	}
	return op
}

// Conditional returns the form with a condition of an op that Drops.
func (op Op) Conditional() Op { return op.Unconditional() + 1 }

// HasCondition reports whether the op drops a fragment only where its source holds.
func (op Op) HasCondition() bool { return op.Is(Drops) && len(op.Info().InComps) > 0 }
