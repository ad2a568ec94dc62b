package protocol

import (
	"slices"

	"nirlab/lab/experiment"
)

// A base is a quarter of a megabyte, and the rules may be as long. Encoding them would cost more than most
// compiles, so each end of a connection remembers those of the last experiment, and a message only points at them.

const longTexts = 4

func longTextsOf(e *experiment.Experiment) [longTexts]*string {
	return [...]*string{&e.Before.Base, &e.After.Base, &e.Before.Rules, &e.After.Rules}
}

// Repeats gives, for each text that a message leaves out, its place in the Memory, from 1.
type Repeats [longTexts]int

// Memory is what one end knows that the other has. Both start empty with each new worker.
type Memory struct{ texts [longTexts]string }

// Omit takes the texts that the other end has out of an experiment that is about to be sent.
func (m *Memory) Omit(e *experiment.Experiment) (repeats Repeats) {
	for i, text := range longTextsOf(e) {
		if *text == "" {
			continue
		}
		repeats[i] = 1 + slices.Index(m.texts[:], *text)
		m.texts[i] = *text
		if repeats[i] > 0 {
			*text = ""
		}
	}
	return repeats
}

// Restore undoes Omit. It has to see every message, in order.
func (m *Memory) Restore(e *experiment.Experiment, repeats Repeats) {
	for i, text := range longTextsOf(e) {
		if repeats[i] > 0 {
			*text = m.texts[repeats[i]-1]
		}
		if *text != "" {
			m.texts[i] = *text
		}
	}
}
