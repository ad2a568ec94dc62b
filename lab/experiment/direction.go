package experiment

// HigherIsBetter tells the few measures that a rise helps from the rest.
func HigherIsBetter(measure string) bool {
	return measure == "threads" || measure == "waves" || measure == "maxwaves"
}
