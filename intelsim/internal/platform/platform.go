// Package platform holds the facts in which targets differ. A target has three parts, each with a
// table of its own, and a fact belongs to the part that would have to change for it to change:
//
//	Hardware  what the chip can do           hardware.go, rows in chips.go
//	Driver    how an API reaches the chip    driver.go
//	Release   what that Mesa chose to do     release.go, and a file for each subject
//
// The rest of the back end reads facts, and never a name. Only the rows here can ask for a chip's generation.
//
// # Sources
//
// We opened no hardware manual. Each fact, here and wherever the back end defines
// a restriction, ends with one of these, or shares the one of its struct:
//
//	[Mesa]            read from Mesa's source (22.3.6, or 26.1.6 for what is newer), which names no manual there
//	[via Mesa: DOC]   second-hand: Mesa's comments cite DOC, a manual or an erratum
//	[observed]        seen in what Mesa prints
//	[ours]            an invariant of this model
//
// A PRM is one of Intel's public Programmer's Reference Manuals, and "regions"
// is its section "Register Region Restrictions". BSpec is Intel's internal manual.
package platform

// Target is one chip, as one driver of one Mesa release compiles for it.
type Target struct {
	Hardware Hardware
	Driver   Driver
	Release  Release
	// UsualError bounds, in per cent, the error against Mesa of nine programs in ten, in instructions and
	// in cycles. A test holds it to the bounds that CI enforces.
	UsualError float64
}

// NotMeasured is the UsualError of a target that has not been compared with Mesa.
const NotMeasured = 0

// Targets lists those that are modelled, the oldest chip first.
var Targets = []*Target{
	newTarget(sandyBridge, crocus, mesa22_3, 8),
	newTarget(ivyBridge, crocus, mesa22_3, 2),
	newTarget(haswell, crocus, mesa22_3, 2),
	newTarget(broadwell, iris, mesa22_3, 2),
	newTarget(skylake, iris, mesa22_3, 2),
	newTarget(iceLake, iris, mesa22_3, 2),
	newTarget(tigerLake, iris, mesa22_3, 2),
	newTarget(dg2, iris, mesa22_3, 2),
	newTarget(skylake, iris, mesa26_1, 2),
	newTarget(iceLake, iris, mesa26_1, 2),
	newTarget(tigerLake, iris, mesa26_1, 2),
	newTarget(dg2, iris, mesa26_1, 2),
	newTarget(meteorLake, iris, mesa26_1, 2),
	newTarget(lunarLake, iris, mesa26_1, 2),
	newTarget(battlemage, iris, mesa26_1, 2),
	newTarget(pantherLake, iris, mesa26_1, 2),
}

// The rows of the three tables. A driver and a release treat chips differently, so theirs are written for a chip.
type (
	chipRow    func() Hardware
	driverRow  func(*Hardware) Driver
	releaseRow func(*Hardware) Release
)

func newTarget(chip chipRow, driver driverRow, release releaseRow, usualError float64) *Target {
	hardware := chip()
	return &Target{Hardware: hardware, Driver: driver(&hardware), Release: release(&hardware), UsualError: usualError}
}

// Lookup returns the first target with the named chip, or nil.
func Lookup(chip string) *Target {
	for _, target := range Targets {
		if target.Hardware.Name == chip {
			return target
		}
	}
	return nil
}
