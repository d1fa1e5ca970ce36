package record

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

var (
	// siteNames matches from PB's "[" to the end of a root as Little Golem
	// writes it. The site escapes nothing, so only the fixed text around the
	// players' names shows where they end.
	siteNames = lazyRegexp(`(?i)^\[(.*?)\]PW\[(.*)\]SZ\[\d+\](?:RE\[\w*\])?GC\[[^\]]*\]SO\[[^\]]*littlegolem`)
	// nameEnd matches the bracket that closes such a name in a root of another form.
	nameEnd = lazyRegexp(`\]\s*(?:;?\s*[A-Za-z]{1,2}\[|\)[ \t]*(?:\n|$))`)
	// swallowed matches the end of a value that has taken in the next property,
	// since its own "]" is missing.
	swallowed = lazyRegexp(`(?:;\s*[A-Za-z]{1,2}\s*|[A-Z]{1,2})\[[^\]]*\]$`)
	// overrun matches it where a character's bytes hid or escaped the "]".
	overrun = lazyRegexp(`[^\x00-\x7f](?:\\+\])?[\s;()]*[A-Za-z]{1,2}\s*\[[^\]]*\]$`)
)

// lazyRegexp keeps the compiling out of the program's start-up.
func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// findTree returns the index of the first "(;", or -1.
func findTree(text string) int {
	for rest, found := text, true; found; {
		if _, rest, found = strings.Cut(rest, "("); strings.HasPrefix(strings.TrimLeftFunc(rest, isSpace), ";") {
			return len(text) - len(rest) - 1
		}
	}
	return -1
}

// findRoot returns the index of the first "(;" that is followed by a whole
// property that only a root has, or -1. That cannot be inside a value, where
// "]" is escaped, except at the very end.
func findRoot[Text string | []byte](text Text) int {
	skipSpace := func(i int) int {
		for i < len(text) && text[i] <= ' ' {
			i++
		}
		return i
	}
	is := func(i int, b byte) bool { return i < len(text) && text[i] == b }
	for start := range len(text) {
		if text[start] != '(' {
			continue
		}
		semicolon := skipSpace(start + 1)
		if !is(semicolon, ';') {
			continue
		}
		name := skipSpace(semicolon + 1)
		i := skipSpace(name + 2)
		if !is(i, '[') || !slices.Contains(rootProperties, strings.ToUpper(string(text[name:name+2]))) {
			continue
		}
		for i < len(text) && text[i] != ']' && text[i] != '\\' && text[i] != '(' {
			i++
		}
		if is(i, ']') {
			return start
		}
	}
	return -1
}

// sgfParser builds a tree of nodes that hold nothing but Properties.
type sgfParser struct {
	rest  string
	items int
	// moves counts the moves on the way to the current node.
	moves int
	// doubtful is set if the text may have been read in the wrong charset.
	doubtful bool
	warnings []string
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
	if p.rest = strings.TrimLeftFunc(p.rest, isSpace); p.rest == "" {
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
	if depth > maxNesting {
		return fmt.Errorf("variations are nested deeper than the limit of %d", maxNesting)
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
		if rawNames && property.Name == "PB" && p.sitePlayers(node) {
			continue
		}
		for p.peek() == '[' {
			before := p.rest
			value, ok := p.value(rawNames && (property.Name == "PB" || property.Name == "PW"))
			if !ok {
				return nil, errTruncated
			}
			if raw := before[1 : len(before)-len(p.rest)]; strings.Contains(raw, "[") {
				if err := p.checkClosed(property.Name, raw); err != nil {
					return nil, err
				}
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

// checkClosed looks for a property inside a value, as it was written.
func (p *sgfParser) checkClosed(name, raw string) error {
	if p.doubtful && overrun().MatchString(raw) {
		return fmt.Errorf("the text of %s runs on into the next property: "+
			"CA must name the charset that the file is saved in", quote(name))
	}
	if lost := swallowed().FindString(raw); lost != "" && len(p.warnings) <= maxWarnings {
		p.warnings = append(p.warnings, fmt.Sprintf(`after move %d: %s seems to lack its "]", so %s is read as a part of its text`,
			p.moves, quote(name+"["), quote(lost)))
	}
	return nil
}

// longestName bounds the search for the end of an unescaped name, in bytes.
const longestName = 200

// sitePlayers reads both players' names, if the root is Little Golem's own.
func (p *sgfParser) sitePlayers(node *Node) bool {
	text := p.rest[:min(len(p.rest), 3*longestName)]
	if next := findRoot(text); next >= 0 {
		text = text[:next]
	}
	at := siteNames().FindStringSubmatchIndex(text)
	if at == nil {
		return false
	}
	node.Set("PB", text[at[2]:at[3]])
	node.Set("PW", text[at[4]:at[5]])
	p.rest = p.rest[at[5]+1:]
	return true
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

// isInvisible reports the marks that come along with text copied from a page,
// or with files joined end to end.
func isInvisible(r rune) bool { return r == '\ufeff' || r == '\u200b' }

func isSpace(r rune) bool  { return unicode.IsSpace(r) || isInvisible(r) }
func isLetter(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' }
func isDigit(b byte) bool  { return '0' <= b && b <= '9' }
