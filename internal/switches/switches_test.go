package switches

import (
	"strings"
	"testing"
)

func TestSettings(t *testing.T) {
	cse, limit := Toggle("cse", true, ""), Number("select.limit", 8, 99, "")
	table := []Switch{cse, limit, Lowering("lower_io", ""), Choice("invert", "", "never", "always")}
	for assignment, want := range map[string]string{
		"cse":              "not of the form NAME=VALUE",
		"csee=off":         `no switch "csee"`,
		"nir_opt_cse=off":  "here it is called cse",
		"cse=no":           `cse takes on or off, not "no"`,
		"lower_io=off":     "always on",
		"select.limit=100": "an integer from 0 to 99",
	} {
		settings, err := Parse([]string{assignment})
		if err == nil {
			err = settings.Check(table)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", assignment, err, want)
		}
	}
	settings, err := Parse([]string{"cse=on", " cse = off ", "invert=always"})
	if err != nil || settings.Check(table) != nil || settings.On(cse) || settings.Int(limit) != 8 {
		t.Errorf("got %v, %v", settings, err)
	}
}
