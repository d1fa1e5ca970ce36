package record

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"hexane/board"
)

var (
	linkPattern = lazyRegexp(`(?i)[^\s"'<>()\[\]#]*#(?:[^\s"<>]*&)?(?:moves=|v=\d+&game=)[^\s"<>]*|` + // the page's address
		`(?:https?://|\b(?:hexworld\.org|trmph\.com|playhex\.org)/|^#\d[a-z0-9]*,)[^\s"'<>()\[\]]*|` +
		// What follows HexWorld's "#", by itself. A number and a comma alone start a numbered list.
		`(?:^|\s)\d+(?:(?:x\d+)?(?:[rc]\d+|[mn])+,|x\d+,,?[a-z]\d)[^\s"'<>()\[\]]*`)
	// linkHeader matches the size, and HexWorld's options for the display.
	linkHeader = lazyRegexp(`^(\d+(?:x\d+)?)(?:r\d+|c\d+|m|n)*$`)
	// boardPages matches the sites' pages that keep the moves in the link.
	boardPages = lazyRegexp(`^$|hexworld\.org/board|trmph\.com/hex/|playhex\.org/.*hexplorer`)
)

// link is a web address cut at its "#".
type link struct{ page, game string }

// cutLinks returns the links in a line, and the text around them.
func cutLinks(line string) (links []link, rest string) {
	if !strings.ContainsAny(line, "/#,") {
		return nil, line
	}
	rest = linkPattern().ReplaceAllStringFunc(line, func(address string) string {
		page, game, found := strings.Cut(strings.TrimRight(address, ".;!"), "#")
		if !found && !strings.Contains(page, "/") {
			page, game = "", strings.TrimSpace(page)
		}
		links = append(links, link{strings.ToLower(page), game})
		return " "
	})
	return links, rest
}

// readable reports whether the link is of a kind that holds its moves.
func (l link) readable() bool {
	return l.isAddress() || l.game != "" && boardPages().MatchString(l.page)
}

// read takes "size,played,after the cursor". trmph's form is a part of
// HexWorld's, but for the swap.
func (l link) read() (*Game, error) {
	if l.isAddress() {
		return readAddress(l.game)
	}
	if !l.readable() {
		return nil, errors.New("this link holds no Hex moves, and hexane fetches nothing: " +
			"give the game's SGF file, or a board link from HexWorld, PlayHex or trmph")
	}
	if unescaped, err := url.PathUnescape(l.game); err == nil {
		l.game = unescaped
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
	if strings.Contains(l.page, "trmph.com") {
		played = withTrmphSwap(shape, played)
	}
	if err := b.playLink(played, capitals); err != nil {
		return nil, err
	}
	cursor := b.last
	if err := b.playLink(strings.TrimRight(ahead, ","), capitals); err != nil {
		return nil, err
	}
	if cursor != b.last {
		b.record.Cursor = cursor
	}
	return b.record, nil
}

// withTrmphSwap respells trmph's swap, which names twice the cell where the
// stone ends up: "d1d1" is "a4:s".
func withTrmphSwap(shape *board.Shape, moves string) string {
	first, rest := cutMove(strings.ToLower(moves))
	second, rest := cutMove(rest)
	cell, err := shape.ParseMove(first)
	if columns, rows := shape.Grid(); err != nil || !cell.IsCell() || first != second || columns != rows {
		return moves
	}
	p := shape.Point(cell)
	return shape.Name(shape.Cell(board.Point{X: p.Y, Y: p.X})) + ":s" + rest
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
		colour := b.pos.NextMover()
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
