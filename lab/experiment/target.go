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

// UsualPlatforms are those that a commit is tried on at first, the newest first.
var UsualPlatforms = []string{DefaultPlatform, "icl", "skl"}

// Target says, in a result, what was modelled.
type Target struct {
	Platform string `json:"platform"`
	Title    string `json:"title"`
	Release  string `json:"mesa"`
	Driver   string `json:"driver"`
}

// String is such as "Tiger Lake, Mesa 26.1".
func (t Target) String() string { return t.Title + ", Mesa " + t.Release }

// Target returns the names of a target.
func (p Platform) Target() Target { return Target{p.Name, p.Title, p.Release, p.Driver} }

// Platforms lists the targets that are modelled. Of those for one chip, the first is the default.
type Platforms []Platform

// Choose returns the target of a side. The platform is the experiment's, which the side's own setting overrides.
func (list Platforms) Choose(platform string, set map[string]string) (Platform, error) {
	name := cmp.Or(set[PlatformSetting], platform)
	if !slices.Contains(list.Names(), name) {
		return Platform{}, fmt.Errorf("the platform must be one of %s, not %q", strings.Join(list.Names(), ", "), name)
	}
	for _, p := range list {
		if p.Name == name && p.fits(set) {
			return p, nil
		}
	}
	var asked []string
	for _, setting := range []string{ReleaseSetting, DriverSetting} {
		if value := set[setting]; value != "" {
			asked = append(asked, setting+"="+value)
		}
	}
	return Platform{}, fmt.Errorf("%s is not modelled with %s. These are: %s",
		name, strings.Join(asked, " "), list.pairs())
}

// fits reports whether a target has the release and the driver that a side asks for, if it does.
func (p Platform) fits(set map[string]string) bool {
	return cmp.Or(set[ReleaseSetting], p.Release) == p.Release && cmp.Or(set[DriverSetting], p.Driver) == p.Driver
}

// pairs lists the chips under each release and driver, as in "mesa=22.3 driver=gl on snb, ivb; mesa=26.1 ...".
func (list Platforms) pairs() string {
	chips := map[string][]string{}
	for _, p := range list {
		settings := ReleaseSetting + "=" + p.Release + " " + DriverSetting + "=" + p.Driver
		chips[settings] = append(chips[settings], p.Name)
	}
	var pairs []string
	for _, settings := range slices.Sorted(maps.Keys(chips)) {
		pairs = append(pairs, settings+" on "+strings.Join(chips[settings], ", "))
	}
	return strings.Join(pairs, "; ")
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

// Portable is WithoutDefaults for a side that goes to several chips. They all keep its release
// and its driver, so it names those unless they are every chip's default.
func (list Platforms) Portable(platform string, config Config, chips []string) Config {
	target, err := list.Choose(platform, config.Set)
	if err != nil {
		return config
	}
	config = list.WithoutDefaults(platform, config)
	named := map[string]string{}
	for _, chip := range chips {
		usual, _ := list.Choose(cmp.Or(config.Set[PlatformSetting], chip), nil) // an unknown chip has no default
		if usual.Release != target.Release {
			named[ReleaseSetting] = target.Release
		}
		if usual.Driver != target.Driver {
			named[DriverSetting] = target.Driver
		}
	}
	maps.Copy(named, config.Set)
	config.Set = named
	return config
}

// Describe names the targets of two sides, as in "Ice Lake -> Tiger Lake, Mesa 26.1".
func Describe(before, after Platform) string {
	first, second := before.titleBeside(after), after.titleBeside(before)
	if first != second && before.Release != after.Release {
		return change(first+", Mesa "+before.Release, second+", Mesa "+after.Release)
	}
	return DescribeChips(before, after) + ", Mesa " + DescribeReleases(before, after)
}

// DescribeChips is Describe without the releases.
func DescribeChips(before, after Platform) string {
	return change(before.titleBeside(after), after.titleBeside(before))
}

// DescribeReleases is such as "26.1", or "22.3 -> 26.1".
func DescribeReleases(before, after Platform) string { return change(before.Release, after.Release) }

// titleBeside names the driver too, if the other side has another.
func (p Platform) titleBeside(other Platform) string {
	if p.Driver != other.Driver {
		return p.Title + ", " + p.Driver
	}
	return p.Title
}

func change(before, after string) string {
	if before == after {
		return after
	}
	return before + " -> " + after
}
