// Package fault names the mistakes that the back end makes on request, so that
// tests can prove that the verifier catches them.
package fault

// Planted lists the mistakes to make. Only this module can name the type.
type Planted struct {
	// RegisterClash gives two values that are live together the same register.
	RegisterClash bool
	// DroppedFill leaves out the last read of a spilled value from scratch.
	DroppedFill bool
}
