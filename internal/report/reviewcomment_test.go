package report

import (
	"strings"
	"testing"

	"hexane/record"
)

func TestAReviewReplacesOnlyItsOwnText(t *testing.T) {
	commented := func(before, text string) string {
		node := &record.Node{}
		node.Set("C", before)
		comment(node, text)
		return node.Get("C")
	}
	fresh := commented("", "new.")
	for _, earlier := range []string{
		commented("", "good. Black: 50.0%.\nA second line."),
		strings.Replace(commented("", "good. Black: 50.0%."), "good. ", "good.\n", 1), // wrapped by an editor
		// What release 0.1.0 wrote:
		"hexane review: blunder. Black: loses.\na1 wins 0.0%, where b2 wins 100.0%.\nThis move lost the game.",
		"hexane review: better, with a win rate of 61.5%.",
		"hexane review: White won by resignation or forfeit.\nNot swapping a1 (worth 3.1%) was right, if the swap rule applied.\n" +
			"The game was lost by 1. Black a1 (proven): b2 would have won.\nBlack gave up with a win rate of 70.0%.",
		"hexane review: The game is unfinished.\nThe review was stopped after move 3.\n" +
			"The game was probably lost by 2. Second player pass: it wins 2.0%, where c3 wins 60.0%.",
	} {
		for _, around := range []string{"@", "above\n\n@", "@\nbelow", "above\n@\n\nThe game is mine.\nmore", "@ on its line"} {
			before, want := strings.Replace(around, "@", earlier, 1), strings.Replace(around, "@", fresh, 1)
			if got := commented(before, "new."); got != want {
				t.Errorf("%q became %q, want %q", before, got, want)
			}
		}
	}
	for _, users := range []string{
		"mine",
		"hexane review: I disagree with it.",
		strings.Replace(commented("", "good.\nA second line."), "\n", "\nmy note in the middle\n", 1),
	} {
		want := users + "\n\n" + fresh
		if got := commented(commented(users, "old."), "new."); got != want {
			t.Errorf("%q became %q, want %q", users, got, want)
		}
	}
}
