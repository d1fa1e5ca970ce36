package record

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"hexane/board"
)

const addressVersion = "1"

var (
	// addressField matches a field that only the address of hexane's page has.
	addressField = lazyRegexp(`(?i)(?:^|&)(?:moves=|v=\d+&game=)`)
	addressToken = lazyRegexp(`[()]|[^(),\s]+`)
)

// isAddress reports whether the link is to hexane's own page, on any host.
func (l link) isAddress() bool { return addressField().MatchString(l.game) }

// readAddress reads what the page keeps after its "#", as js/address.js does.
func readAddress(text string) (*Game, error) {
	// A link in brackets, as in Markdown, brings the closing one along.
	if strings.Count(text, ")") > strings.Count(text, "(") {
		text = strings.TrimSuffix(text, ")")
	}
	query, err := url.ParseQuery(strings.ReplaceAll(text, "+", "%2B"))
	if err != nil {
		return nil, errors.New("the address has a broken escape or a semicolon in it")
	}
	fields := map[string]string{}
	for name := range query {
		fields[strings.ToLower(name)] = query.Get(name)
	}
	if version := cmp.Or(fields["v"], addressVersion); version != addressVersion {
		return nil, fmt.Errorf("the address is of version %s, and this hexane reads version %s", quote(version), addressVersion)
	}
	shape, err := board.ParseShape(cmp.Or(fields["game"], "hex"), fields["size"])
	if err != nil {
		return nil, err
	}
	r := New(shape)
	for _, player := range [][2]string{{"PB", "red"}, {"PW", "blue"}} {
		if name := fields[player[1]]; name != "" {
			r.Root.Set(player[0], name)
		}
	}
	written, err := growSteps(r, fields["moves"])
	if err != nil {
		return nil, err
	}
	shown, err := stepAt(fields, "at", written)
	if err != nil {
		return nil, err
	}
	main := slices.DeleteFunc(slices.Clone(written), func(v *visit) bool { return v.aside })
	end, err := stepAt(fields, "played", main)
	if err != nil {
		return nil, err
	}
	if shown != nil {
		r.Cursor = shown.node
		if strings.EqualFold(fields["mode"], "play") { // where the game is what the board shows
			end = shown
			end.promote()
		}
	}
	if end != nil && end.parent != nil && end.node.next() != nil {
		r.Cursor = cmp.Or(r.Cursor, main[len(main)-1].node)
		end.endGame()
	}
	return r, nil
}

// stepAt returns the step that a field counts to, or nil if there is no such field.
func stepAt(fields map[string]string, name string, steps []*visit) (*visit, error) {
	text, ok := fields[name]
	if !ok {
		return nil, nil
	}
	index, err := strconv.Atoi(text)
	if err != nil || index < 0 || index >= len(steps) {
		return nil, fmt.Errorf("%s is %s: want a number from 0 to %d", name, quote(text), len(steps)-1)
	}
	return steps[index], nil
}

// visit is a node with the way to it and the position after it.
type visit struct {
	node   *Node
	pos    board.Position
	parent *visit
	// aside is set off the main line.
	aside bool
}

// endGame makes the moves that were only tried after a node a variation, by the
// same mark as the page puts in the SGF that it saves.
func (v *visit) endGame() {
	mark := &Node{Move: board.NoMove, ToPlay: v.pos.ToPlay()}
	mark.Set("N", "End of game")
	v.node.Children = slices.Insert(v.node.Children, 0, mark)
}

// promote makes the line to a node the main line.
func (v *visit) promote() {
	for ; v.parent != nil; v = v.parent {
		siblings := v.parent.node.Children
		copy(siblings[1:], siblings[:slices.Index(siblings, v.node)])
		siblings[0] = v.node
	}
}

// growSteps adds "f6,e7(d5,d6),c3" to an empty record: each alternative to a
// step follows it in brackets. It returns the root and the steps as written.
func growSteps(r *Game, text string) ([]*visit, error) {
	const mostSteps = 10_000 // as in the page
	at := &visit{node: r.Root, pos: board.New(r.Shape)}
	written, open := []*visit{at}, []*visit{}
	for _, token := range addressToken().FindAllString(text, -1) {
		switch {
		case len(written) > mostSteps && token != ")":
			return nil, fmt.Errorf("the address has more than the limit of %d steps", mostSteps)
		case token == "(" && at.parent == nil:
			return nil, errors.New("a variation comes before any move")
		case token == "(":
			at, open = at.parent, append(open, at)
		case token == ")" && len(open) == 0:
			return nil, errors.New("a bracket closes no variation")
		case token == ")":
			at, open = open[len(open)-1], open[:len(open)-1]
		default:
			pos, node := at.pos, &Node{Move: board.NoMove}
			if !strings.EqualFold(token, "note") { // which holds the place of a comment
				var err error
				if node, err = playStep(&pos, token, pos.Shape().SwapMove()); err != nil {
					return nil, err
				}
			}
			at.node.Children = append(at.node.Children, node)
			at = &visit{node, pos, at, at.aside || len(at.node.Children) > 1}
			written = append(written, at)
		}
	}
	if len(open) > 0 {
		return nil, errors.New("a variation is not closed: the address may be cut short")
	}
	return written, nil
}
