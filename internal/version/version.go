// Package version names this build of the engine.
package version

import "runtime/debug"

const release = "0.1.0"

// Engine returns the release, and the commit if the build knows it, as in 0.1.0+1a2b3c4.
func Engine() string {
	const shortHash = 7
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return release + "+" + setting.Value[:min(shortHash, len(setting.Value))]
			}
		}
	}
	return release
}
