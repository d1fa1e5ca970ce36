// Package version names this release of hexane.
package version

import "cmp"

// A release build sets one of these by way of the linker; see .goreleaser.yaml.
var tag, commit string

// Number is the release, as `hexane --version`, GTP and SGF report it.
var Number = cmp.Or(tag, "0.2.0"+commit)
