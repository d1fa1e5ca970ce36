// Package version names this release of hexane.
package version

// Number is the release, as `hexane --version`, GTP and SGF report it.
const Number = "0.1.0"
