package record

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// 能 in Shift_JIS, 乗 in GBK and 功 in Big5 end in a backslash; 脳 in Shift_JIS ends in "]".
const (
	sjisNou, sjisBrain, gbkCheng, big5Gong = "\x94\x5c", "\x94\x5d", "\x81\x5c", "\xa5\x5c"
	gbkName                                = "\xd0\xa1\xc3\xf7"
)

func TestNamesAreReadInTheirCharset(t *testing.T) {
	game := func(root string) string { return "(;GM[11]" + root + "SZ[5];B[a1];W[b2];B[c3])" }
	padding := "GC[" + strings.Repeat("x", 2000) + "]"
	for _, c := range []struct{ text, name, warning string }{
		{game("CA[Shift_JIS]PB[" + sjisNou + "]"), "能", ""},
		{game("PB[" + sjisNou + "]ca[sjis]"), "能", ""},
		{game("CA[Shift_JIS]PB[" + sjisBrain + "]"), "脳", ""},
		{game("CA[GBK]PB[" + gbkName + gbkCheng + "]"), "小明乗", ""},
		{game("CA[Big5]PB[" + big5Gong + "]"), "功", ""},
		{game("CA[ISO-2022-JP]PB[\x1b$BG=\x1b(B]"), "能", ""},
		{game("CA[ISO-8859-1]PB[Zo\xeb]"), "Zoë", ""},
		{game(padding + "PB[Zo\xeb]"), "Zoë", ""},
		{game(padding + "PB[Zoë]"), "Zoë", ""},
		{game("PB[é<meta charset=gbk>]"), "é<meta charset=gbk>", ""},
		{game("PB[\xff\xfe]"), "ÿþ", ""},
		{game("PB[a\u200bb]"), "a\u200bb", ""},
		{"\ufeff" + game("CA[GBK]PB[小明]"), "小明", ""},
		{asUTF16("\ufeff"+game("CA[Shift_JIS]PB[能]"), true), "能", ""},
		{game("CA[nonsense]PB[Zoë]"), "Zoë", ""},
		{game("CA[nonsense]PB[Zo\xeb]"), "Zoë", `cannot be read as "nonsense"`},
		{game("CA[UTF-8]PB[Zo\xeb]"), "Zo\ufffd", `cannot be read as "utf-8"`},
		{game("CA[ISO-8859-1]PB[Zoë]"), "ZoÃ«", ""},
		{"(;FF[4]EV[hex.ld.DEFAULT]PB[Zo\xeb]PW[\xe9\\]SZ[5];W[aa];B[bb];W[cc])", "Zoë", ""},
	} {
		r, err := parse([]byte(c.text), Options{})
		if got := describe(r, err); got != "hex 5 / a1 c3 / b2 / white" {
			t.Errorf("%.80q: got %s", c.text, got)
			continue
		}
		warnings := strings.Join(r.warnings, "\n")
		if r.Root.Get("PB") != c.name || !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
			t.Errorf("%.80q: got %q with warnings %q", c.text, r.Root.Get("PB"), warnings)
		}
	}
}

func TestEachGameHasItsOwnCharset(t *testing.T) {
	text := "(;GM[11]CA[Shift_JIS]SZ[5];B[a1]C[" + sjisNou + "];W[b2];B[c3])\n(;CA[GBK]GM[11];B[a1]C[" + gbkName + "])\n" +
		"(;GM[11];B[a1]C[é])\n(;GM[11];B[a1]C[\xe9])"
	var got []string
	for r, err := range gamesIn([]byte(text), Options{}) {
		if err != nil {
			t.Fatal(err)
		}
		list := r.MoveList()
		got = append(got, list+" "+r.Root.next().Get("C"))
	}
	if want := []string{"a1 b2 c3 能", "a1 小明", "a1 é", "a1 é"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestTextThatHidesItsEndIsRefused(t *testing.T) {
	for _, root := range []string{"C[" + sjisNou + "]", "C[" + sjisNou + `\\]`, "CA[UTF-8]C[" + sjisNou + "]", "CA[Shift_JIS]C[\xe9]"} {
		if got := describe(parse([]byte("(;GM[11]"+root+";B[a1];W[b2])"), Options{})); !strings.Contains(got, "CA must name the charset") {
			t.Errorf("%q: got %s", root, got)
		}
	}
}

// Whatever CA says, and whatever bytes a writer in another charset leaves in a
// name or comment, the game is read rightly or refused.
func TestNoBytesOfTextChangeThePosition(t *testing.T) {
	characters := []string{sjisNou, sjisBrain, gbkCheng, big5Gong, gbkName, "能", "é", "\xe9", "\x94", "\u200b", "a", " ", "\r", `\\`, `\]`}
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(characters), 0, 3), func(s []string) string { return strings.Join(s, "") })
	labels := []string{"", "CA[UTF-8]", "CA[Shift_JIS]", "CA[GBK]", "CA[Big5]", "CA[EUC-KR]", "CA[latin1]"}
	rapid.Check(t, func(t *rapid.T) {
		mark, value := rapid.SampledFrom([]string{"", "\ufeff"}).Draw(t, "mark"), text.Draw(t, "text")
		for _, label := range labels {
			for _, form := range []string{
				"(;GM[11]%sPB[%s]SZ[5];B[a1];W[b2])", "(;GM[11]%sSZ[5];B[a1]C[%s];W[b2])",
				"(;GM[11]%sSZ[5]C[%s]\nAB[a1]PL[W];W[b2])", "(;GM[11]%sSZ[5];B[a1]C[%s](;W[b2])(;W[c3]))",
			} {
				sgf := mark + fmt.Sprintf(form, label, value)
				if r, err := parse([]byte(sgf), Options{}); err == nil && describe(r, nil) != "hex 5 / a1 / b2 / black" {
					t.Fatalf("%q reads as %s", sgf, describe(r, nil))
				}
			}
		}
	})
}
