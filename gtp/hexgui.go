package gtp

import (
	"maps"
	"slices"
	"strings"
	"time"
)

func (s *session) hexGuiMenu(request) (string, error) {
	s.hexGui = true
	// HexGui wipes the board to draw a reply of type gfx, and draws no numbers
	// then. It shows a string of one line below the board, and keeps the picture.
	const live = "/Live analysis/gogui-gfx-analyze %m"
	return strings.Replace(s.menuWithout(), "gfx"+live, "string"+live+" brief 1", 1), nil
}

// goGuiMenu leaves out the types that only HexGui can draw.
func (s *session) goGuiMenu(request) (string, error) {
	return s.menuWithout("group", "inferior", "move", "vc"), nil
}

func (s *session) menuWithout(types ...string) string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(s.commands)) {
		line := s.commands[name].menu
		if kind, _, ok := strings.Cut(line, "/"); ok && !slices.Contains(types, kind) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

// runAnalysisTime is how long the solver gets for HexGui's "Run analysis",
// unless the user has set a limit.
const runAnalysisTime = time.Second

// runAnalysisPressed reports whether the present dfpn-solve-state comes from
// HexGui's "Run analysis" button, which always sends this command just before.
// The Solve item of its menu does not.
func (s *session) runAnalysisPressed() bool {
	return s.hexGui && s.previous.name == "param_dfpn" && slices.Equal(s.previous.args, []string{"use_guifx", "1"})
}

// runAnalysisGoesOn reports whether the present gogui-gfx-analyze is what that
// button sends once the solver has failed. HexGui shows its reply below the board.
func (s *session) runAnalysisGoesOn() bool {
	return s.hexGui && s.previous.name == "dfpn-solve-state"
}
