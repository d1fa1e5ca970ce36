package terminal

import (
	"regexp"
	"strings"
	"testing"

	"hexane/board"
)

func TestColourChangesNothingButColour(t *testing.T) {
	escapes := regexp.MustCompile("\x1b\\[[0-9;]*m")
	for _, game := range board.Games() {
		shape, _ := board.ParseShape(game, "")
		pos := board.New(shape)
		_ = pos.Play(board.Black, pos.Legal()[0])
		coloured := Screen{Colour: true}.Draw(pos, nil)
		if plain := (Screen{}).Draw(pos, nil); plain != pos.String() || coloured == plain || escapes.ReplaceAllString(coloured, "") != plain {
			t.Errorf("%s:\n%s\n%s", game, plain, coloured)
		}
	}
}

func TestChainAndWideMarks(t *testing.T) {
	shape, _ := board.ParseShape("hex", "2")
	pos := board.New(shape)
	_, _ = pos.Play(board.Black, 0), pos.Play(board.Black, 2)
	if got := (Screen{}).DrawWide(pos, map[board.Move]Mark{1: {Symbol: "57"}}); !strings.Contains(got, " 1     #  57     1\n   2     #   .     2") {
		t.Errorf("\n%s", got)
	}
}

func TestFrameNeverRewindsPastTheScreen(t *testing.T) {
	var out strings.Builder
	frame := Frame{Out: &out, Screen: Screen{Live: true, Columns: 80, Rows: 3}}
	frame.Update("top\nb\nc\n")
	_ = frame.Finish("done\n")
	if got := out.String(); strings.Contains(got, "top") || !strings.HasSuffix(got, "\r\x1b[2A\x1b[Jdone\n") {
		t.Errorf("%q", got)
	}
}
