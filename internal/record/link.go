package record

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"hexane/board"
)

var (
	linkPattern = lazyRegexp(`(?i)(?:https?://|\b(?:hexworld\.org|trmph\.com)/|^#\d[a-z0-9]*,)[^\s"'<>()\[\]]*`)
	// linkHeader matches the size, and HexWorld's options for the display.
	linkHeader = lazyRegexp(`^(\d+(?:x\d+)?)(?:r\d+|c\d+|m|n)*$`)
)

// link is a web address cut at its "#".
type link struct{ page, game string }

func findLink(line string) (link, bool) {
	if !strings.ContainsAny(line, "/#") {
		return link{}, false
	}
	address := strings.TrimRight(linkPattern().FindString(line), ".;!")
	if unescaped, err := url.PathUnescape(address); err == nil {
		address = unescaped
	}
	page, game, _ := strings.Cut(address, "#")
	return link{strings.ToLower(page), game}, address != ""
}

// readable reports whether the link is of a kind that holds its moves.
func (l link) readable() bool {
	return l.game != "" && (l.page == "" || strings.Contains(l.page, "hexworld.org/board") ||
		strings.Contains(l.page, "trmph.com/hex/"))
}

// read takes "size,played,after the cursor". trmph's form is a part of
// HexWorld's.
func (l link) read() (*Record, error) {
	if !l.readable() {
		return nil, errors.New("this link holds no Hex moves, and hexane fetches nothing: " +
			"give the game's SGF file, or a HexWorld or trmph board link")
	}
	header, moves, _ := strings.Cut(l.game, ",")
	played, ahead, _ := strings.Cut(moves, ",")
	size := linkHeader().FindStringSubmatch(strings.ToLower(header))
	if size == nil {
		return nil, fmt.Errorf("the link starts with %s: want a size such as 11 or 7x6, and HexWorld's options", quote(header))
	}
	shape, err := board.ParseShape("hex", size[1])
	if err != nil {
		return nil, err
	}
	b := newBuilder(shape)
	capitals := moves == strings.ToUpper(moves)
	if err := b.playLink(played, capitals); err != nil {
		return nil, err
	}
	cursor := b.last
	if err := b.playLink(strings.TrimRight(ahead, ","), capitals); err != nil {
		return nil, err
	}
	for n := cursor; n.next() != nil; {
		next := n.next()
		n.Children, b.record.Ahead = nil, append(b.record.Ahead, next)
		n = next
	}
	return b.record, nil
}

// linkCodes are HexWorld's special moves. The colour is None for "whose turn it is".
var linkCodes = []struct {
	code, move string
	colour     board.Colour
}{
	{":s", "swap-pieces", board.None}, {":S", "swap-sides", board.None}, {":p", "pass", board.None},
	{":rb", "resign", board.Black}, {":rw", "resign", board.White},
	{":fb", "forfeit", board.Black}, {":fw", "forfeit", board.White},
}

func (b *builder) playLink(text string, capitals bool) error {
	if capitals && strings.Contains(text, ":S") {
		return errors.New(`move 2: ":S" is ambiguous in a link in capitals: ` +
			`write the moves in lower case, with ":s" for swap-pieces or ":S" for swap-sides`)
	}
	// Only the two swaps differ by case.
	parts := strings.Split(text, ":S")
	for i := range parts {
		parts[i] = strings.ToLower(parts[i])
	}
	for text = strings.Join(parts, ":S"); text != ""; {
		colour := b.pos.ToPlay()
		move, rest := cutMove(text)
		for _, special := range linkCodes {
			if after, ok := strings.CutPrefix(text, special.code); ok {
				move, rest = special.move, after
				if special.colour != board.None {
					colour = special.colour
				}
			}
		}
		if move == "" {
			return unknownMove(b.pos.Moves(), text)
		}
		if err := b.play(colour, move); err != nil {
			return err
		}
		text = rest
	}
	return nil
}
