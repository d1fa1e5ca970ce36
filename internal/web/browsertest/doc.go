// Package browsertest tests the page in a real Chromium, found on the PATH or
// named by $CHROMIUM. Without one the tests are skipped, or fail if $CI is true.
package browsertest
