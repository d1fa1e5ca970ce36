package match

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// difference names the first setting that is not the same, if there is one.
func difference(there, here *Settings) string {
	var trees [2]any
	for i, settings := range []*Settings{there, here} {
		data, _ := json.Marshal(settings) // plain data, which always goes both ways
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		_ = decoder.Decode(&trees[i])
	}
	return differenceAt("", trees[0], trees[1])
}

func differenceAt(path string, there, here any) string {
	if reflect.DeepEqual(there, here) {
		return ""
	}
	a, isObject := there.(map[string]any)
	if b, ok := here.(map[string]any); ok && isObject {
		keys := slices.Concat(slices.Sorted(maps.Keys(a)), slices.Sorted(maps.Keys(b)))
		// Openings follow from other settings, which make the better explanation.
		for _, key := range append(slices.DeleteFunc(keys, func(key string) bool { return key == "openings" }), "openings") {
			if found := differenceAt(path+" "+key, a[key], b[key]); found != "" {
				return found
			}
		}
	}
	list, isList := there.([]any)
	if other, ok := here.([]any); ok && isList && len(list) == len(other) {
		for i := range list {
			if found := differenceAt(fmt.Sprint(path, " #", i+1), list[i], other[i]); found != "" {
				return found
			}
		}
	}
	was, _ := json.Marshal(there)
	now, _ := json.Marshal(here)
	return fmt.Sprintf("%s is %.80s there and %.80s here", strings.TrimSpace(path), was, now)
}
