package match

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"hexane/internal/match/stats"
	"hexane/internal/support/plaintext"
)

// mostRated bounds a rating list, whose cross table grows as its square.
const mostRated = 256

// Ratings is one list for the finished pairs of any matches on one board.
type Ratings struct {
	Game   string `json:"game"`
	Size   string `json:"size"`
	Anchor string `json:"anchor"`
	// Engines has the strongest first.
	Engines []Rating `json:"engines"`
}

// Rating is an engine's place in the list.
type Rating struct {
	Name string `json:"name"`
	Record
	// These are nil if the games give no finite rating, and Note then says why.
	Elo     *float64 `json:"elo"`
	EloLow  *float64 `json:"elo_low"`
	EloHigh *float64 `json:"elo_high"`
	Note    string   `json:"note,omitempty"`
	// Against is its row of the cross table, by opponent.
	Against map[string]Record `json:"against"`
}

// RatingOptions choose the scale, and who counts as one engine.
type RatingOptions struct {
	// Anchor names the engine that has AnchorElo. If it is empty, that is the
	// first against which the most can be rated.
	Anchor    string
	AnchorElo float64
	// ByName takes engines of one name for one engine, even if they were run
	// differently. Otherwise the later have their folder added to their name.
	ByName bool
}

// Rate fits one list to journals, named as for Merge. A pair that is in several
// of them, as after a merge, counts once.
func Rate(paths []string, options RatingOptions) (*Ratings, error) {
	tallies, err := readJournals(paths)
	if err != nil {
		return nil, err
	}
	entrants, places := roster{byName: options.ByName}, make([][]int, len(tallies))
	for i, t := range tallies {
		if here, first := t.settings.shape(), tallies[0].settings.shape(); here != first {
			return nil, fmt.Errorf("%s is a match on %v, and %s on %v: rate each board by itself", paths[0], first, paths[i], here)
		}
		for _, e := range t.settings.Engines {
			places[i] = append(places[i], entrants.place(e, paths[i]))
		}
		if len(entrants.names) > mostRated {
			return nil, fmt.Errorf("a rating list has at most %d engines", mostRated)
		}
	}
	table, counted := stats.NewTable(len(entrants.names)), map[string]bool{}
	for i, t := range tallies {
		for _, p := range t.pairs {
			// The measured times tell a game from any other that has its moves.
			games, _ := json.Marshal(p.games)
			if key := string(games); p.finished() && !counted[key] {
				counted[key] = true
				table.Add(places[i][p.engines[0]], places[i][p.engines[1]], p.wins())
			}
		}
	}
	anchor := slices.Index(entrants.names, options.Anchor)
	if options.Anchor == "" {
		anchor = table.BestAnchor()
	} else if anchor < 0 {
		return nil, fmt.Errorf("--anchor %q: the engines are %s", options.Anchor, strings.Join(entrants.names, ", "))
	}
	return newRatings(tallies[0].settings, entrants.names, table, anchor, options.AnchorElo), nil
}

// roster gives the engines of several matches their places and names in a list.
type roster struct {
	byName  bool
	engines []Engine
	names   []string
}

func (r *roster) place(e Engine, path string) int {
	same := func(known Engine) bool { return known.Name == e.Name && (r.byName || e.changesFrom(known) == nil) }
	if place := slices.IndexFunc(r.engines, same); place >= 0 {
		return place
	}
	name := e.Name
	for slices.Contains(r.names, name) {
		name += " (" + plaintext.Line(path) + ")"
	}
	r.engines, r.names = append(r.engines, e), append(r.names, name)
	return len(r.names) - 1
}

// ratings is the list of one match.
func (t *Tally) ratings() *Ratings {
	var names []string
	for _, e := range t.settings.Engines {
		names = append(names, e.Name)
	}
	table := stats.NewTable(len(names))
	for _, p := range t.pairs {
		if p.finished() {
			table.Add(p.engines[0], p.engines[1], p.wins())
		}
	}
	return newRatings(t.settings, names, table, table.BestAnchor(), 0)
}

func newRatings(s *Settings, names []string, table stats.Table, anchor int, anchorElo float64) *Ratings {
	r, fits := &Ratings{Game: s.Game, Size: s.Size, Anchor: names[anchor]}, table.Fit(anchor)
	order := make([]int, len(names))
	for i := range order {
		order[i] = i
	}
	rank := map[stats.Standing]int{stats.Above: 0, stats.Rated: 1, stats.Below: 2, stats.Unordered: 3, stats.Apart: 4}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(rank[fits[a].Standing]-rank[fits[b].Standing], cmp.Compare(round(fits[b].Elo, 1), round(fits[a].Elo, 1)))
	})
	for _, i := range order {
		e, fit := Rating{Name: names[i], Against: map[string]Record{}}, fits[i]
		for other, pairs := range table[i] {
			if pairs.Count() > 0 {
				e.Against[names[other]] = Record{2 * pairs.Count(), pairs.Wins()}
				e.Games, e.Wins = e.Games+2*pairs.Count(), e.Wins+pairs.Wins()
			}
		}
		if e.Note = whyUnrated(e.Record, fit.Standing, r.Anchor); e.Note == "" {
			e.Elo, e.EloLow, e.EloHigh = new(round(anchorElo+fit.Elo, 1)), new(round(anchorElo+fit.Low, 1)), new(round(anchorElo+fit.High, 1))
		}
		r.Engines = append(r.Engines, e)
	}
	return r
}

func whyUnrated(r Record, standing stats.Standing, anchor string) string {
	switch {
	case r.Games == 0:
		return "has finished no pair of games"
	case r.Wins == r.Games:
		return "won every game"
	case r.Wins == 0:
		return "lost every game"
	case standing == stats.Above:
		return "above " + anchor + " by an unknown margin: its group won every game against the other"
	case standing == stats.Below:
		return "below " + anchor + " by an unknown margin: its group lost every game against the other"
	case standing == stats.Unordered:
		return "linked to " + anchor + " only by clean sweeps, which put it neither above nor below"
	case standing == stats.Apart:
		return "never met " + anchor + ", even through other engines"
	}
	return ""
}

// String is the list and its cross table, under the name of the board.
func (r *Ratings) String() string { return fmt.Sprintf("%s %s\n\n%s", r.Game, r.Size, r.tables()) }

func (r *Ratings) tables() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "rating list\twins\tElo [95%%] against %s\n", r.Anchor)
	for i, e := range r.Engines {
		rating := e.Note
		switch {
		case e.Elo == nil:
		case e.Name == r.Anchor:
			rating = fmt.Sprintf("%+.0f", *e.Elo)
		default:
			rating = Strength{Elo: *e.Elo, EloLow: *e.EloLow, EloHigh: *e.EloHigh}.eloText()
		}
		fmt.Fprintf(table, "%d %s\t%s\t%s\n", i+1, e.Name, e.text(), rating)
	}
	fmt.Fprint(table, "\nwins against")
	for i := range r.Engines {
		fmt.Fprintf(table, "\t%d", i+1)
	}
	for i, e := range r.Engines {
		fmt.Fprintf(table, "\n%d %s", i+1, e.Name)
		for _, other := range r.Engines {
			cell := "-"
			if record, met := e.Against[other.Name]; met {
				cell = record.text()
			}
			fmt.Fprint(table, "\t", cell)
		}
	}
	fmt.Fprintln(table)
	_ = table.Flush() // a Builder cannot fail
	return text.String()
}
