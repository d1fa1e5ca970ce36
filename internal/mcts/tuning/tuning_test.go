package tuning

import (
	"math"
	"reflect"
	"strings"
	"testing"
)

func TestEachConstantSetsItsOwnField(t *testing.T) {
	seen := map[Values]bool{Defaults(): true}
	for _, c := range Constants() {
		if c.Default < c.Low || c.Default > c.High {
			t.Errorf("%s: the default is out of range", c.Name)
		}
		values, err := New(map[string]float64{c.Name: c.Low + (c.High-c.Low)/7})
		if err != nil || seen[values] {
			t.Errorf("%s: got %+v, %v", c.Name, values, err)
		}
		seen[values] = true
	}
	if fields := reflect.TypeFor[Values]().NumField(); fields != len(Constants()) {
		t.Errorf("%d fields but %d constants", fields, len(Constants()))
	}
}

func TestBadOverridesAreNamed(t *testing.T) {
	for name, value := range map[string]float64{"explorer": 1, "explore": -1, "expand": math.NaN(), "knowledge": 2} {
		if _, err := New(map[string]float64{name: value}); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s %v: error %v", name, value, err)
		}
	}
}
