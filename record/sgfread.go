package record

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"hexane/board"
)

// SGF has no number for Hex's relatives, so two private root properties name
// the game and its size, and the version of this extension.
const (
	gameProperty    = "HXG"
	versionProperty = "HXV"
	sgfVersion      = "1"
)

var (
	setupColours = map[string]board.Colour{"AB": board.Black, "AW": board.White, "AE": board.None}
	// rootProperties are those that SGF allows only in a root.
	rootProperties = []string{"FF", "GM", "SZ", "CA", "AP"}
	// headerProperties describe the file, so the writer makes its own.
	headerProperties = append([]string{gameProperty, versionProperty}, rootProperties...)
	// eventName matches Little Golem's tournament names, which start with the game.
	eventName = lazyRegexp(`^([a-z0-9]+)\.(?:ch|ld|mc|cv|in|ut|tt)\.`)
)

// interpreter turns a tree of properties into moves and set-up.
type interpreter struct {
	// inverted is Little Golem's labelling, in which W is the first player.
	inverted bool
	record   *Game
	// stones counts the set-up, which a list of rectangles can make very large.
	stones int
}

func interpret(root *Node) (*Game, error) {
	inverted, err := identify(root)
	if err != nil {
		return nil, err
	}
	shape, err := sgfShape(root)
	if err != nil {
		return nil, err
	}
	for _, name := range headerProperties {
		root.Set(name)
	}
	if i := slices.IndexFunc(root.Properties, isMove); i >= 0 {
		move := &Node{Children: root.Children}
		root.Properties = slices.DeleteFunc(root.Properties, func(p Property) bool {
			if isMove(p) {
				move.Properties = append(move.Properties, p)
			}
			return isMove(p)
		})
		root.Children = []*Node{move}
	}
	in := interpreter{inverted: inverted, record: &Game{Shape: shape, Root: root}}
	if err := in.line(root, board.New(shape), true); err != nil {
		return nil, err
	}
	return in.record, nil
}

func isMove(p Property) bool { return p.Name == "B" || p.Name == "W" }

// token is a value without case or white space, since lines wrap anywhere.
func token(value string) string {
	return strings.ToLower(strings.Join(strings.FieldsFunc(value, isSpace), ""))
}

func isTwoLetters(text string) bool { return len(text) == 2 && isLetter(text[0]) && isLetter(text[1]) }

// firstMove returns the label and the token of the first move from a node on.
func firstMove(n *Node) (label, text string) {
	for ; n != nil; n = n.next() {
		if i := slices.IndexFunc(n.Properties, isMove); i >= 0 {
			return n.Properties[i].Name, token(n.Properties[i].Values[0])
		}
	}
	return "", ""
}

// identify refuses other games, and reports whether this is Little Golem's Hex.
func identify(root *Node) (littleGolem bool, err error) {
	label, text := firstMove(root)
	event := token(root.Get("EV"))
	fromSite := strings.Contains(token(root.Get("SO")), "littlegolem") || strings.HasPrefix(event, "hex")
	opensLikeSite := label == "W" && isTwoLetters(text) && root.Get("AB") == ""
	switch game := token(root.Get("GM")); game {
	case "11":
		return fromSite && opensLikeSite, nil
	case "1":
		return false, errors.New("this is a game of Go (GM[1]), not Hex (GM[11])")
	case "":
	default:
		return false, fmt.Errorf("GM is %s: this is not a game of Hex (GM[11])", quote(game))
	}
	if game := eventName().FindStringSubmatch(event); game != nil && !strings.HasPrefix(event, "hex") {
		return false, fmt.Errorf("this is a game of %s, not Hex", quote(game[1]))
	}
	if root.Get("KM") != "" || root.Get("HA") != "" || isTwoLetters(token(root.Get("AB"))) ||
		isTwoLetters(text) && !opensLikeSite {
		return false, errors.New("this looks like a game of Go: Hex has GM[11], or Little Golem's W first")
	}
	return opensLikeSite || fromSite && label == "W" && text == "resign", nil
}

func sgfShape(root *Node) (*board.Shape, error) {
	if version := token(root.Get(versionProperty)); version != "" && version != sgfVersion {
		return nil, fmt.Errorf("%s is %s, and this hexane reads version %s", versionProperty, quote(version), sgfVersion)
	}
	size := root.Get("SZ")
	for _, p := range root.Properties {
		if p.Name == "SZ" && token(p.Values[0]) != token(size) {
			return nil, fmt.Errorf("SZ is both %s and %s", quote(size), quote(p.Values[0]))
		}
	}
	if named := root.Get(gameProperty); named != "" {
		game, size, _ := strings.Cut(token(named), ":")
		return board.ParseShape(game, size)
	}
	return board.ParseShape("hex", strings.Replace(token(size), ":", "x", 1))
}

// line interprets a node and all that follows it. A fault off the main line
// costs only the branch that it is in.
func (in *interpreter) line(n *Node, pos board.Position, main bool) error {
	for {
		if err := in.node(n, &pos); err != nil {
			return err
		}
		if len(n.Children) != 1 {
			break
		}
		n = n.Children[0]
	}
	var kept []*Node
	for i, child := range n.Children {
		switch err := in.line(child, pos, main && i == 0); {
		case err == nil:
			kept = append(kept, child)
		case main && i == 0, errors.Is(err, errTooManyStones):
			return err
		default:
			in.record.warn(fmt.Sprintf("a variation from move %d is left out: %v", pos.Moves()+1, err))
		}
	}
	n.Children = kept
	return nil
}

func (in *interpreter) colour(label string) (board.Colour, error) {
	c, err := board.ParseColour(label)
	if in.inverted {
		c = c.Opponent()
	}
	return c, err
}

func (in *interpreter) node(n *Node, pos *board.Position) error {
	var others []Property
	for _, p := range n.Properties {
		var err error
		switch colour, isSetup := setupColours[p.Name]; {
		case isMove(p):
			if err = in.move(n, p, pos); err != nil {
				return moveError(pos, err)
			}
		case isSetup:
			err = in.addStones(n, p.Values, colour, pos.Shape())
		case p.Name == "PL":
			n.ToPlay, err = in.colour(token(p.Values[0]))
		case p.Name == "SZ" || p.Name == "GM":
			err = fmt.Errorf("%s belongs in the first node", p.Name)
		default:
			others = append(others, p)
		}
		if err != nil {
			return setupError(pos, err)
		}
	}
	n.Properties = others
	if len(n.Setup) > 0 && !n.HasMove() && n.ToPlay == board.None {
		in.implyTurn(n, pos.ToPlay())
	}
	return n.Apply(pos)
}

// implyTurn gives set-up with no PL the turn that the next move shows.
func (in *interpreter) implyTurn(setup *Node, otherwise board.Colour) {
	next := setup.next()
	if next == nil {
		return
	}
	if i := slices.IndexFunc(next.Properties, isMove); i >= 0 {
		move := next.Properties[i]
		c, _ := in.colour(move.Name)
		if text := token(move.Values[0]); c != otherwise && text != "resign" && text != "forfeit" {
			setup.ToPlay = c
		}
	}
}

var errTooManyStones = fmt.Errorf("the game has more than the limit of %d set-up stones", MaxItems)

func (in *interpreter) addStones(n *Node, values []string, colour board.Colour, shape *board.Shape) error {
	for _, value := range values {
		if value = token(value); value == "" {
			continue
		}
		cells, err := parseCells(shape, value)
		if err != nil {
			return err
		}
		if in.stones += len(cells); in.stones > MaxItems {
			return errTooManyStones
		}
		for _, cell := range cells {
			n.Setup = append(n.Setup, Stone{cell, colour})
		}
	}
	return nil
}

// parseCells reads one cell, or "a1:b2" for all whose letter and number lie
// between those of the two corners.
func parseCells(shape *board.Shape, text string) ([]board.Move, error) {
	var corners []board.Move
	for _, name := range strings.SplitN(text, ":", 2) {
		cell, err := parsePoint(shape, name)
		if err != nil {
			return nil, err
		}
		if !cell.IsCell() {
			return nil, fmt.Errorf("%s is not a cell", quote(name))
		}
		corners = append(corners, cell)
	}
	if len(corners) == 1 {
		return corners, nil
	}
	between := func(n, a, b int) bool { return min(a, b) <= n && n <= max(a, b) }
	var cells []board.Move
	for cell := range board.Move(shape.Cells()) {
		if between(shape.Point(cell).X, shape.Point(corners[0]).X, shape.Point(corners[1]).X) &&
			between(rowOf(shape, cell), rowOf(shape, corners[0]), rowOf(shape, corners[1])) {
			cells = append(cells, cell)
		}
	}
	return cells, nil
}

func parsePoint(shape *board.Shape, text string) (board.Move, error) {
	if isTwoLetters(text) {
		text = fmt.Sprintf("%c%d", text[0], text[1]-'a'+1)
	}
	return ParseMove(shape, text)
}

func (in *interpreter) move(n *Node, p Property, pos *board.Position) (err error) {
	switch {
	case n.HasMove() || len(p.Values) > 1:
		return errors.New(`two moves in one node: a ";" is missing`)
	case pos.Moves() >= MaxMoves:
		return errTooLong
	}
	text := token(p.Values[0])
	if text == "" {
		text = "pass"
	}
	text = cmp.Or(strings.TrimRight(text, moveMarks), text)
	n.Colour, _ = in.colour(p.Name)
	n.Forfeit = text == "forfeit"
	if n.Move, err = parsePoint(pos.Shape(), text); err != nil || !n.Move.IsSwap() {
		return err
	}
	// Programs disagree on the tokens, so the next mover tells which swap it was.
	if label := nextMover(n); label != "" {
		n.Move = board.SwapPieces
		if label == p.Name {
			n.Move = board.SwapSides
		}
	}
	return nil
}

// nextMover returns the label of the move after a swap, or "" if it proves
// nothing: there is none, or PL hands the turn over in so many words.
func nextMover(swap *Node) string {
	for n := swap; n != nil; n = n.next() {
		if i := slices.IndexFunc(n.Properties, isMove); i >= 0 && n != swap {
			return n.Properties[i].Name
		}
		if n.Get("PL") != "" {
			break
		}
	}
	return ""
}
