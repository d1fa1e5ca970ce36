package report

import (
	"fmt"
	"strings"

	"hexane/board"
	"hexane/internal/analysis/player"
	"hexane/internal/support/plaintext"
)

// pageDiagrams are shared out among the games, since each takes some 40 kB. Every game gets one.
const pageDiagrams = 120

// GamesHTML returns one page for some reviews. If there are several, it opens on an index.
func GamesHTML(reviews []Review) string {
	if len(reviews) == 1 {
		return page("Review: "+reviews[0].Subject.Source, reviews[0].htmlSection(mostMistakes))
	}
	var games []map[string]any
	for i, r := range reviews {
		result := "unfinished"
		if r.Winner != board.None {
			result = capital(r.Winner) + " won"
		}
		games = append(games, r.entry(i, len(reviews), result, func(i int) float64 { return r.Moves[i].BlackWinrate }))
	}
	title := "Review of " + counted(len(reviews), "game")
	return page(title, render("games", map[string]any{"Title": title, "Whose": "Black's", "Games": games, "Player": nil}))
}

// entry is a game's row in the index, with its review.
func (r Review) entry(index, games int, result string, winrate func(move int) float64) map[string]any {
	var curve strings.Builder
	for i := range r.Moves {
		fmt.Fprintf(&curve, "%.1f,%.0f ", 100*float64(i)/float64(max(1, len(r.Moves)-1)), 100*(1-winrate(i)))
	}
	about := []string{r.Record.Shape.String(), counted(len(r.Moves), "move")}
	if r.Losing != nil {
		about = append(about, "turned at "+title(*r.Losing))
	}
	for _, name := range []string{"GN", "EV", "DT"} {
		about = append(about, plaintext.Short(r.Record.Root.Get(name), 40))
	}
	return map[string]any{
		"Number": index + 1, "Players": r.Subject.players(), "Source": r.Subject.Source, "About": sentence(about...),
		"Result": result, "Curve": curve.String(), "Review": r.htmlSection(min(max(pageDiagrams/games, 1), mostMistakes)),
	}
}

// HTML returns one page with the summary, an index and every review.
func (p Player) HTML() string {
	var games []map[string]any
	for i, g := range p.Games {
		if g.Review == nil {
			continue
		}
		r := Review{Subject{g.Place(), g.Review.Record}, g.Review}
		games = append(games, r.entry(i, p.Reviewed, outcomeFor(g.Game.Game, g.Colour), func(i int) float64 {
			m, own := r.Moves[i], g.Colour
			if m.After.Traded() != r.Final.Traded() && !m.After.InContract() {
				own = own.Opponent() // before a swap of sides
			}
			if own == board.White {
				return 1 - m.BlackWinrate
			}
			return m.BlackWinrate
		}))
	}
	moments := func(list []player.Moment, drawn bool) (shown []map[string]any) {
		for _, m := range list {
			moment := map[string]any{"Game": m.Game + 1, "Where": p.where(m), "Text": momentText(m)}
			if drawn {
				moment["Picture"], moment["Reason"] = diagram(m.Move)["Picture"], reason(m.Move)
			}
			shown = append(shown, moment)
		}
		return shown
	}
	return page("Review: "+p.name(), render("games", map[string]any{
		"Title": p.name(), "Whose": p.name() + "'s", "Games": games,
		"Player": map[string]any{
			"Overview": p.overview(), "Charts": p.charts(), "Note": unsureNote,
			"Thrown": moments(p.Thrown, false), "Worst": moments(p.Worst, true),
		},
	}))
}
