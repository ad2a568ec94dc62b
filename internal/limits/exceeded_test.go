package limits

import "testing"

func TestWithinEndsWorkOnlyPastALimit(t *testing.T) {
	reached := 0
	exceeded := Within(func() {
		for count := range 10 {
			Enforce(count, 3, "things")
			reached = count
		}
	})
	if reached != 3 || exceeded == nil || exceeded.Error() != "the limit of 3 things" {
		t.Errorf("got %d, %v", reached, exceeded)
	}
}

func TestWithinLetsABugThrough(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "bug" {
			t.Errorf("got %v", cause)
		}
	}()
	t.Errorf("it returned %v", Within(func() { panic("bug") }))
}
