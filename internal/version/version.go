// Package version says which build this is.
package version

import "runtime/debug"

// release is set by the linker in a release build.
var release string

// String returns the release's version, or else the module's as the Go tool recorded it.
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		return info.Main.Version
	}
	return release
}
