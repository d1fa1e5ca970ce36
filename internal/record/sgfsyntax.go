package record

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// rootMark matches the start of a game by a property that only a root has. It
// cannot match inside a value, where "]" is escaped, except at the very end.
var rootMark = lazyRegexp(`\(\s*;\s*(?i:FF|GM|AP|SZ|CA)\s*\[[^\]\\(]*\]`)

// nameEnd matches the bracket that really closes a Little Golem player's name.
var nameEnd = lazyRegexp(`\]\s*(?:;?\s*[A-Za-z]{1,2}\[|\)[ \t]*(?:\n|$))`)

// lazyRegexp keeps the compiling out of the program's start-up.
func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// findTree returns the index of the first "(;", or -1.
func findTree(text string) int {
	for i := range len(text) {
		if text[i] == '(' && strings.HasPrefix(strings.TrimLeftFunc(text[i+1:], unicode.IsSpace), ";") {
			return i
		}
	}
	return -1
}

// readSGF cuts the text at each root before parsing, so that a truncated game
// cannot swallow the next one.
func readSGF(text string, yield func(*Record, error) bool) {
	for start := findTree(text); start >= 0; start = findTree(text) {
		end := len(text)
		if mark := rootMark().FindStringIndex(text[start+1:]); mark != nil {
			end = start + 1 + mark[0]
		}
		if !readTrees(text[start:end], yield) {
			return
		}
		text = text[end:]
	}
}

// readTrees reads games until the text ends or its syntax fails.
func readTrees(text string, yield func(*Record, error) bool) bool {
	for start := findTree(text); start >= 0; start = findTree(text) {
		p := sgfParser{rest: text[start:]}
		root, err := p.game()
		if err != nil {
			return yield(nil, err)
		}
		if !yield(interpret(root)) {
			return false
		}
		text = p.rest
	}
	return true
}

// sgfParser builds a tree of nodes that hold nothing but Properties.
type sgfParser struct {
	rest  string
	items int
	// moves counts the moves on the way to the current node.
	moves int
}

var errTruncated = errors.New("the record is truncated")

func (p *sgfParser) game() (*Node, error) {
	var holder Node
	err := p.tree(&holder, 1)
	if err == nil && strings.HasPrefix(strings.TrimLeft(p.rest, ") \t\n"), ";") {
		err = errors.New(`a stray ")" closes the game before its last move`)
	}
	if err != nil {
		return nil, fmt.Errorf("after move %d: %w", p.moves, err)
	}
	return holder.Children[0], nil
}

// peek skips white space and returns the next byte, or 0 at the end.
func (p *sgfParser) peek() byte {
	if p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace); p.rest == "" {
		return 0
	}
	return p.rest[0]
}

func (p *sgfParser) unexpected(want string) error {
	if p.peek() == 0 {
		return errTruncated
	}
	return fmt.Errorf("unexpected %s: want %s", quote(p.rest), want)
}

func (p *sgfParser) count() error {
	if p.items++; p.items > MaxItems {
		return fmt.Errorf("the game has more than the limit of %d nodes and values", MaxItems)
	}
	return nil
}

// tree reads from "(" to its ")".
func (p *sgfParser) tree(parent *Node, depth int) error {
	if depth > MaxNesting {
		return fmt.Errorf("variations are nested deeper than the limit of %d", MaxNesting)
	}
	p.rest = p.rest[1:]
	for root := depth == 1; p.peek() == ';'; root = false {
		p.rest = p.rest[1:]
		node, err := p.node(root)
		if err != nil {
			return err
		}
		parent.Children = append(parent.Children, node)
		parent = node
	}
	for moves := p.moves; p.peek() == '('; {
		p.moves = moves
		if err := p.tree(parent, depth+1); err != nil {
			return err
		}
	}
	if p.peek() != ')' {
		return p.unexpected(`a property, ";", "(" or ")"`)
	}
	p.rest = p.rest[1:]
	return nil
}

// node reads the properties after a ";". Little Golem, known by its lack of
// GM, does not escape names, so a root is first tried its way.
func (p *sgfParser) node(root bool) (*Node, error) {
	if root {
		trial := *p
		if node, err := trial.properties(true); err == nil && node.Get("GM") == "" {
			*p = trial
			return node, nil
		}
	}
	return p.properties(false)
}

func (p *sgfParser) properties(rawNames bool) (*Node, error) {
	node := &Node{}
	for isLetter(p.peek()) {
		property := Property{Name: p.name()}
		if p.peek() != '[' {
			return nil, p.unexpected(`"[" after ` + quote(property.Name))
		}
		for p.peek() == '[' {
			value, ok := p.value(rawNames && (property.Name == "PB" || property.Name == "PW"))
			if !ok {
				return nil, errTruncated
			}
			if err := p.count(); err != nil {
				return nil, err
			}
			property.Values = append(property.Values, value)
		}
		if property.Name == "B" || property.Name == "W" {
			p.moves++
		}
		node.Properties = append(node.Properties, property)
	}
	return node, p.count()
}

// name reads a property's name in any case, even across a line break.
func (p *sgfParser) name() string {
	end := 0
	for end < len(p.rest) && (isLetter(p.rest[end]) || p.rest[end] == '\n') {
		end++
	}
	name := strings.ReplaceAll(p.rest[:end], "\n", "")
	p.rest = p.rest[end:]
	if len(name) > 3 && name[0] <= 'Z' { // old files spell AB as AddBlack
		return strings.Map(func(r rune) rune {
			if r > 'Z' {
				return -1
			}
			return r
		}, name)
	}
	return strings.ToUpper(name)
}

// value reads from "[" to its "]", and reports whether there is one.
func (p *sgfParser) value(raw bool) (string, bool) {
	const longestName = 200
	text := p.rest[1:]
	if raw {
		if end := nameEnd().FindStringIndex(text[:min(len(text), longestName)]); end != nil {
			p.rest = text[end[0]+1:]
			return text[:end[0]], true
		}
	}
	var value strings.Builder
	for {
		i := strings.IndexAny(text, `]\`)
		switch {
		case i < 0 || text[i] == '\\' && i+1 == len(text):
			return "", false
		case text[i] == ']':
			p.rest = text[i+1:]
			return value.String() + text[:i], true
		}
		value.WriteString(text[:i])
		if text[i+1] != '\n' { // an escaped line break is no character
			value.WriteByte(text[i+1])
		}
		text = text[i+2:]
	}
}

func isLetter(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' }
func isDigit(b byte) bool  { return '0' <= b && b <= '9' }
