// Package tuning holds the constants of the search that a match can vary by
// name. The names may change in any release.
package tuning

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Values has one field for each constant; [Constants] explains them.
type Values struct {
	Explore, RaveBias, RavePrior, Inherit, Expand float64

	Knowledge, KnowledgeVisits, Prior, Fill, SolverShare float64

	ContractEven float64

	NetExplore, NetCaution, NetSoftness, NetStudyVisits float64
}

// Constant describes one value.
type Constant struct {
	Name               string
	Default, Low, High float64
	Help               string
	field              func(*Values) *float64
}

// Constants lists every constant.
func Constants() []Constant {
	return []Constant{
		{"explore", 0.03, 0, 10, "weight of the UCT exploration term; RAVE does most of the exploring",
			func(v *Values) *float64 { return &v.Explore }},
		{"rave-bias", 0.001, 0, 10, "a move's own results outweigh RAVE after 1/this visits",
			func(v *Values) *float64 { return &v.RaveBias }},
		{"rave-prior", 16, 2, 1000, "RAVE playouts that a new node's first guess is worth",
			func(v *Values) *float64 { return &v.RavePrior }},
		{"inherit", 1, 0, 1, "how far that guess follows the RAVE values two moves earlier",
			func(v *Values) *float64 { return &v.Inherit }},
		{"expand", 16, 1, 1e6, "visits before a move gets a node",
			func(v *Values) *float64 { return &v.Expand }},
		{"knowledge", 1, 0, 1, "0 turns off connections, inferior cells and the solver",
			func(v *Values) *float64 { return &v.Knowledge }},
		{"knowledge-visits", 200, 1, 1e9, "visits before a node of the playout tree gets knowledge",
			func(v *Values) *float64 { return &v.KnowledgeVisits }},
		{"prior", 2.5, 0, 100, "weight of the odds that the solver's move ordering gives each move",
			func(v *Values) *float64 { return &v.Prior }},
		{"fill", 1, 0, 1, "1 starts playouts with the captured cells filled in",
			func(v *Values) *float64 { return &v.Fill }},
		{"solver-share", 0.4, 0, 0.9, "share of the time that the solver gets when a proof seems near",
			func(v *Values) *float64 { return &v.SolverShare }},
		{"net-explore", 0.6, 0, 10, "weight of the network's prior against a move's results",
			func(v *Values) *float64 { return &v.NetExplore }},
		{"net-caution", 0.12, 0, 1, "how far below its parent an untried move is taken to be",
			func(v *Values) *float64 { return &v.NetCaution }},
		{"net-softness", 1.4, 0.25, 10, "temperature of the network's priors; higher is flatter",
			func(v *Values) *float64 { return &v.NetSoftness }},
		{"net-study-visits", 24, 1, 1e6, "visits before a node of the network's tree gets knowledge and all its moves",
			func(v *Values) *float64 { return &v.NetStudyVisits }},
		{"contract-even", 0.37, 0.05, 0.95, "Black's win rate in playouts at which a contract is even",
			func(v *Values) *float64 { return &v.ContractEven }},
	}
}

// New returns the defaults with some of them overridden. It refuses an unknown
// name and a value out of range.
func New(overrides map[string]float64) (Values, error) {
	var values Values
	constants := Constants()
	names := make([]string, len(constants))
	for i, c := range constants {
		names[i], *c.field(&values) = c.Name, c.Default
	}
	for _, name := range slices.Sorted(maps.Keys(overrides)) {
		i := slices.Index(names, name)
		if i < 0 {
			return values, fmt.Errorf("unknown constant %.24q: want %s", name, strings.Join(names, ", "))
		}
		c, value := constants[i], overrides[name]
		if !(value >= c.Low && value <= c.High) { // so that NaN fails too
			return values, fmt.Errorf("%s %g: want %g to %g", name, value, c.Low, c.High)
		}
		*c.field(&values) = value
	}
	return values, nil
}

// Defaults returns the values that the engine plays with.
func Defaults() Values {
	values, _ := New(nil)
	return values
}
