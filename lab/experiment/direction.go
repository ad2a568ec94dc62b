package experiment

import "strings"

var separators = strings.NewReplacer(" ", "", "_", "", "-", "")

// MeasureKey is the same for every spelling of a measure, such as "Max Waves" and "max_waves".
func MeasureKey(measure string) string { return separators.Replace(strings.ToLower(measure)) }

// HigherIsBetter tells the few measures that a rise helps from the rest: each says how much runs at once.
func HigherIsBetter(measure string) bool {
	switch MeasureKey(measure) {
	case "threads", "waves", "maxwaves", "maxwavespercore", "maxwarps/sm",
		"subgroupspersimd", "subgroupsize", "maxdispatchwidth":
		return true
	}
	return false
}

// RiseHelps reports whether more of the measure is better.
func (m Measure) RiseHelps() bool { return m.HigherIsBetter || HigherIsBetter(m.Name) }
