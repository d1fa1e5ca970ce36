package report

import (
	"slices"
	"strings"
	"testing"

	"hexane/record"
)

func TestAReviewReplacesOnlyItsOwnText(t *testing.T) {
	commented := func(node record.Node, text string) record.Node {
		node.Properties = slices.Clone(node.Properties)
		comment(&node, text)
		return node
	}
	edited := func(node record.Node, text string) record.Node {
		node.Properties = slices.Clone(node.Properties)
		node.Set("C", text)
		return node
	}
	const fresh, old = "hexane review: new.", "hexane review: good. Black: 50.0%.\nA second line."
	sealed := commented(record.Node{}, strings.TrimPrefix(old, commentMark))
	if got := sealed.Get("C"); got != old {
		t.Errorf("the comment is %q", got)
	}
	for i, earlier := range []string{
		old,
		strings.Replace(old, "good. ", "good.\n", 1), // wrapped by an editor
		// With the checksum in the text, as released:
		"hexane review: blunder. Black: loses.\na1 wins 0.0%, where b2 wins 100.0%.\nWhite threatened to win, and it lies outside the must-play region (c1 a2 b2 c2 a3).\nThis move lost the game. (#e479)",
		// What release 0.1.0 wrote:
		"hexane review: blunder. Black: loses.\na1 wins 0.0%, where b2 wins 100.0%.\nThis move lost the game.",
		"hexane review: better, with a win rate of 61.5%.",
		"hexane review: White won by resignation or forfeit.\nNot swapping a1 (worth 3.1%) was right, if the swap rule applied.\n" +
			"The game was lost by 1. Black a1 (proven): b2 would have won.\nBlack gave up with a win rate of 70.0%.",
		"hexane review: The game is unfinished.\nThe review was stopped after move 3.\n" +
			"The game was probably lost by 2. Second player pass: it wins 2.0%, where c3 wins 60.0%.",
	} {
		node := sealed
		if released := i >= 2; released {
			node = record.Node{}
		}
		for _, around := range []string{"@", "above\n\n@", "@\nbelow", "above\n@\n\nThe game is mine.\nmore", "@ on its line"} {
			before, want := strings.Replace(around, "@", earlier, 1), strings.Replace(around, "@", fresh, 1)
			if got := commented(edited(node, before), "new."); got.Get("C") != want {
				t.Errorf("%q became %q, want %q", before, got.Get("C"), want)
			}
		}
	}
	for _, users := range []string{
		"mine",
		"hexane review: I disagree with it.",
		strings.Replace(old, "\n", "\nmy note in the middle\n", 1),
		strings.Replace(old, "good", "poor", 1),
	} {
		want := users + "\n\n" + fresh
		if got := commented(commented(edited(sealed, users), "old."), "new."); got.Get("C") != want {
			t.Errorf("%q became %q, want %q", users, got.Get("C"), want)
		}
	}
}
