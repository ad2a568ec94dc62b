// Package switches declares the switches of passes, and reads NAME=VALUE settings for them.
package switches

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// The values of a toggle.
const (
	On  = "on"
	Off = "off"
)

// Switch is a pass, named PASS, or an option of one, named PASS.OPTION.
type Switch struct {
	Name    string `json:"name"`
	Help    string `json:"help"`
	Default string `json:"default"`
	// Values lists the choices. Without any, the switch takes an integer from 0 to Max.
	Values []string `json:"values,omitempty"`
	Max    int      `json:"max,omitempty"`
	// Required marks a lowering that the back end needs. It cannot be switched off.
	Required bool `json:"required,omitempty"`
	// Unused says, in a target's list, that its pipeline lacks the pass. A pipeline of the user's may have it.
	Unused bool `json:"unused,omitempty"`
}

// Toggle declares a switch that is on or off.
func Toggle(name string, on bool, help string) Switch {
	value := Off
	if on {
		value = On
	}
	return Switch{Name: name, Help: help, Default: value, Values: []string{On, Off}}
}

// Lowering declares a pass that is always on.
func Lowering(name, help string) Switch {
	return Switch{Name: name, Help: help, Default: On, Values: []string{On}, Required: true}
}

// Choice declares a switch with named values, of which the first is the default.
func Choice(name, help string, values ...string) Switch {
	return Switch{Name: name, Help: help, Default: values[0], Values: values}
}

// Number declares a switch that takes an integer from 0 to most.
func Number(name string, initial, most int, help string) Switch {
	return Switch{Name: name, Help: help, Default: strconv.Itoa(initial), Max: most}
}

// Settings maps the names of switches to values. An absent switch has its default.
// Read a setting once for a run of a pass, not for each instruction.
type Settings map[string]string

// Value returns a switch's value.
func (s Settings) Value(sw Switch) string {
	if value, ok := s[sw.Name]; ok {
		return value
	}
	return sw.Default
}

// On reports whether a toggle is on.
func (s Settings) On(sw Switch) bool { return s.Value(sw) == On }

// Int returns the value of a number that Check has accepted.
func (s Settings) Int(sw Switch) int {
	n, _ := strconv.Atoi(s.Value(sw))
	return n
}

// Parse reads NAME=VALUE assignments. Of two for one name, the later wins.
func Parse(assignments []string) (Settings, error) {
	settings := Settings{}
	for _, assignment := range assignments {
		name, value, ok := strings.Cut(assignment, "=")
		if !ok {
			return nil, fmt.Errorf("%q is not of the form NAME=VALUE, such as loop_unroll=off", assignment)
		}
		settings[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	return settings, nil
}

// Check returns an error for the first setting that the table does not allow.
func (s Settings) Check(table []Switch) error {
	for _, name := range slices.Sorted(maps.Keys(s)) {
		i := slices.IndexFunc(table, func(sw Switch) bool { return sw.Name == name })
		if i < 0 {
			return unknown(name, table)
		}
		if err := table[i].check(s[name]); err != nil {
			return err
		}
	}
	return nil
}

// unknown suggests the switch for a name that is misspelled, or written with Mesa's prefixes.
func unknown(name string, table []Switch) error {
	var names []string
	for _, sw := range table {
		names = append(names, sw.Name)
	}
	return fmt.Errorf("there is no switch %q%s", name, cmp.Or(Hint(name, names), `; "nirlab passes" lists them`))
}

func (sw Switch) check(value string) error {
	switch {
	case slices.Contains(sw.Values, value):
		return nil
	case sw.Required:
		return fmt.Errorf("%s is a lowering that the back end needs, so it is always on", sw.Name)
	case sw.Values != nil:
		return fmt.Errorf("%s takes %s, not %q", sw.Name, strings.Join(sw.Values, " or "), value)
	}
	if n, err := strconv.Atoi(value); err != nil || n < 0 || n > sw.Max {
		return fmt.Errorf("%s takes an integer from 0 to %d, not %q", sw.Name, sw.Max, value)
	}
	return nil
}
