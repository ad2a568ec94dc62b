package experiment

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// The settings that choose a side's target. They stand in Config.Set, beside the switches.
const (
	PlatformSetting = "platform"
	ReleaseSetting  = "mesa"
	DriverSetting   = "driver"
)

// TargetSettings lists them.
var TargetSettings = []string{PlatformSetting, ReleaseSetting, DriverSetting}

// DefaultPlatform is the one that is used where none is named.
const DefaultPlatform = "tgl"

// Platforms lists the targets that are modelled. Of those for one chip, the first is the default.
type Platforms []Platform

// Choose returns the target of a side. The platform is the experiment's, which the side's own setting overrides.
func (list Platforms) Choose(platform string, set map[string]string) (Platform, error) {
	name := cmp.Or(set[PlatformSetting], platform)
	var modelled []string
	for _, p := range list {
		if p.Name != name {
			continue
		}
		hasRelease := cmp.Or(set[ReleaseSetting], p.Release) == p.Release
		hasDriver := cmp.Or(set[DriverSetting], p.Driver) == p.Driver
		if hasRelease && hasDriver {
			return p, nil
		}
		modelled = append(modelled, ReleaseSetting+"="+p.Release+" "+DriverSetting+"="+p.Driver)
	}
	if modelled == nil {
		return Platform{}, fmt.Errorf("the platform must be one of %s, not %q", strings.Join(list.Names(), ", "), name)
	}
	var asked []string
	for _, setting := range []string{ReleaseSetting, DriverSetting} {
		if value := set[setting]; value != "" {
			asked = append(asked, setting+"="+value)
		}
	}
	return Platform{}, fmt.Errorf("%s is modelled with %s, and not with %s",
		name, strings.Join(modelled, ", or "), strings.Join(asked, " "))
}

// Defaults returns the default target of each chip.
func (list Platforms) Defaults() Platforms {
	var defaults Platforms
	for _, p := range list {
		if !slices.ContainsFunc(defaults, func(earlier Platform) bool { return earlier.Name == p.Name }) {
			defaults = append(defaults, p)
		}
	}
	return defaults
}

// Names lists the chips.
func (list Platforms) Names() []string {
	var names []string
	for _, p := range list.Defaults() {
		names = append(names, p.Name)
	}
	return names
}

// TargetSwitches describes the TargetSettings as switches: what each could become, from a target that is their default.
func (list Platforms) TargetSwitches(from Platform) []Switch {
	release := Switch{
		Name:    ReleaseSetting,
		Help:    "The release of Mesa whose choices are modelled.",
		Default: from.Release,
	}
	driver := Switch{Name: DriverSetting, Help: "The driver: gl is the chip's OpenGL driver.", Default: from.Driver}
	for _, p := range list {
		if p.Name == from.Name && !slices.Contains(release.Values, p.Release) {
			release.Values = append(release.Values, p.Release)
		}
		if p.Name == from.Name && !slices.Contains(driver.Values, p.Driver) {
			driver.Values = append(driver.Values, p.Driver)
		}
	}
	chip := Switch{Name: PlatformSetting, Help: "The chip.", Default: from.Name, Values: list.Names()}
	return []Switch{chip, release, driver}
}

// Settings returns those that choose the target.
func (p Platform) Settings() map[string]string {
	return map[string]string{PlatformSetting: p.Name, ReleaseSetting: p.Release, DriverSetting: p.Driver}
}

// SpellOut names the release and the driver, and gives a value to every switch that has more
// than one. The chip is named by the experiment, unless the side has set its own.
func (p Platform) SpellOut(config Config) Config {
	set := map[string]string{ReleaseSetting: p.Release, DriverSetting: p.Driver}
	for _, sw := range p.Switches() {
		if len(sw.Values) != 1 {
			set[sw.Name] = sw.Default
		}
	}
	maps.Copy(set, config.Set)
	config.Set = set
	return config
}

// WithoutDefaults undoes SpellOut for a side of an experiment on a platform. What is
// left can go to another platform, and there has that one's defaults.
func (list Platforms) WithoutDefaults(platform string, config Config) Config {
	target, err := list.Choose(platform, config.Set)
	if err != nil {
		return config
	}
	usual, _ := list.Choose(target.Name, nil) // it has just been found
	defaults := target.SpellOut(Config{Set: usual.Settings()}).Set
	defaults[PlatformSetting] = platform
	config.Set = maps.Clone(config.Set)
	maps.DeleteFunc(config.Set, func(name, value string) bool { return defaults[name] == value })
	return config
}

// Describe names the targets of two sides, and as little of their releases and drivers as tells them apart.
func Describe(before, after Platform) string {
	name := func(p, other Platform) string {
		title := p.Title
		if p.Release != other.Release {
			title += ", Mesa " + p.Release
		}
		if p.Driver != other.Driver {
			title += ", " + p.Driver
		}
		return title
	}
	if first, second := name(before, after), name(after, before); first != second {
		return first + " -> " + second
	}
	return before.Title
}
