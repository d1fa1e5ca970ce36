package report

import (
	"fmt"
	"slices"
	"strings"

	"hexane/board"
	"hexane/internal/analysis/template"
	"hexane/internal/report/svg"
	"hexane/internal/terminal"
)

// Template is the study of one template.
type Template struct {
	Subject Subject
	template.Template
	template.Result
}

// JSON returns the object to encode.
func (t Template) JSON() any {
	shape := t.Position.Shape()
	name := func(cell board.Move) *string {
		if !cell.IsCell() {
			return nil
		}
		return new(shape.Name(cell))
	}
	out := struct {
		subjectJSON
		Stone    string             `json:"stone"`
		Side     *string            `json:"side"`
		To       *string            `json:"to"`
		Cells    []string           `json:"cells"`
		Connects *bool              `json:"connects"`
		Carrier  []string           `json:"carrier"`
		Weak     []string           `json:"weak"`
		Cuts     map[string]*string `json:"cuts"`
		Cut      *string            `json:"cut"`
		Complete bool               `json:"complete"`
		Nodes    int64              `json:"nodes"`
	}{
		subjectJSON: t.Subject.json(shape), Stone: shape.Name(t.Stone), Cut: name(t.Cut), Cuts: map[string]*string{},
		Cells: shape.Names(t.Cells), Carrier: shape.Names(t.Carrier), Weak: shape.Names(t.Weak),
		Complete: t.Complete, Nodes: t.Nodes,
	}
	if t.Known {
		out.Connects = &t.Connects
	}
	if t.Side == template.NoSide {
		out.To = name(t.To)
	} else {
		out.Side = new(t.Side.String())
	}
	for i, weak := range t.Weak {
		out.Cuts[shape.Name(weak)] = name(t.Cuts[i])
	}
	return out
}

func (t Template) summary() string {
	verb := "does not reach"
	if !t.Known {
		verb = "may or may not reach"
	} else if t.Connects {
		verb = "reaches"
	}
	shape := t.Position.Shape()
	claim := fmt.Sprintf("%s's %s %s ", capital(t.Owner()), shape.Name(t.Stone), verb)
	if t.Side == template.NoSide {
		return claim + shape.Name(t.To)
	}
	return claim + "the " + t.Side.String()
}

// cuts says how a stone on each weak cell is followed up.
func (t Template) cuts() string {
	shape, lines := t.Position.Shape(), ""
	for i, weak := range t.Weak {
		if t.Cuts[i].IsCell() {
			lines += fmt.Sprintf("  with a stone on %s, %s cuts\n", shape.Name(weak), shape.Name(t.Cuts[i]))
		} else {
			lines += fmt.Sprintf("  a stone on %s cuts by itself\n", shape.Name(weak))
		}
	}
	return lines
}

// role is what a cell is to a template, and how that is shown.
type role struct {
	name, symbol, fill string
	style              terminal.Style
	cells              []board.Move
}

// roles lists the more particular ones later.
func (t Template) roles() []role {
	roles := []role{
		{"cells", "-", "#f7f0dc", "", t.Cells},
		{"carrier", "+", "#b5e3c9", terminal.Good, t.Carrier},
		{"weak cells", "!", "#f6c3bd", terminal.Bad, t.Weak},
	}
	if t.Cut.IsCell() {
		roles = append(roles, role{"cut by", "?", "#f6c3bd", terminal.Bad, []board.Move{t.Cut}})
	}
	return slices.DeleteFunc(roles, func(r role) bool { return len(r.cells) == 0 })
}

// Text returns the diagram and its key.
func (t Template) Text(screen terminal.Screen) string {
	shape, marks, key := t.Position.Shape(), map[board.Move]terminal.Mark{}, ""
	for i, r := range t.roles() {
		for _, cell := range r.cells {
			marks[cell] = terminal.Mark{Symbol: r.symbol, Style: r.style}
		}
		list := strings.Join(shape.Names(r.cells), " ")
		if i == 0 { // the diagram shows these well enough
			list = fmt.Sprint(len(r.cells))
		}
		key += fmt.Sprintf("%s (%s): %s\n", r.name, r.symbol, list)
	}
	key += t.cuts()
	switch {
	case !t.Known:
		key += "It was stopped before a proof.\n"
	case !t.Complete:
		key += "It was stopped early: there may be more weak cells, and a smaller carrier.\n"
	case t.Connects && len(t.Weak) == 0:
		key += "No cell is weak.\n"
	}
	verdict := fmt.Sprintf("%s, with %s to play.", t.summary(), capital(t.Owner().Opponent()))
	return fmt.Sprintf("%s\n%s\n%s\n%s", t.Subject.Board(shape), screen.Draw(t.Position, marks), screen.Paint(terminal.Bold, verdict), key)
}

// SVG returns the diagram.
func (t Template) SVG() string {
	marks := map[board.Move]svg.Mark{t.Stone: {Ring: bestColour}}
	if t.Side == template.NoSide {
		marks[t.To] = marks[t.Stone]
	}
	for i, r := range t.roles() {
		for _, cell := range r.cells {
			if marks[cell] = (svg.Mark{Fill: r.fill}); i > 0 {
				marks[cell] = svg.Mark{Fill: r.fill, Label: r.symbol}
			}
		}
	}
	return svg.Board(t.Position, t.summary(), marks)
}
