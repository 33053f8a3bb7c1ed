package fpca

import (
	"slices"
	"strings"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/basis"
	"github.com/loeve-fda/loeve/internal/engine/folds"
	"github.com/loeve-fda/loeve/internal/engine/pace"
	"github.com/loeve-fda/loeve/internal/fault"
)

// The methods.
const (
	onTheGrid = "grid"
	inBasis   = "basis"
	penalized = "penalized"
	byPACE    = "pace"
)

// usualShare is the default of variance_explained and of level. At it they count as left out.
const usualShare = 0.95

// Params are the parameters of the analysis.
type Params struct {
	Components        int            `json:"components"`
	VarianceExplained float64        `json:"variance_explained"`
	Method            string         `json:"method"`
	Basis             *basis.Spec    `json:"basis"`
	Penalty           *float64       `json:"penalty"`
	PenaltyOrder      *int           `json:"penalty_order"`
	Folds             int            `json:"folds"`
	Grid              basis.Grid     `json:"grid"`
	Weights           []float64      `json:"weights"`
	Bandwidth         pace.Bandwidth `json:"bandwidth"`
	NoiseVariance     *float64       `json:"noise_variance"`
	Level             float64        `json:"level"`
	Gaps              string         `json:"gaps"`
}

func (p Params) options() Options {
	return Options{Components: p.Components, Explained: p.VarianceExplained}
}

func (p Params) paceOptions() pace.Options {
	return pace.Options{Components: p.Components, Explained: p.VarianceExplained, Bandwidth: p.Bandwidth, NoiseVariance: p.NoiseVariance, Grid: p.Grid}
}

// method returns the method for an input x of the given kind.
func (p Params) method(kind dataset.Kind) string {
	switch {
	case p.Method != "":
		return p.Method
	case kind == dataset.SparseCurves:
		return byPACE
	case p.Penalty != nil:
		return penalized
	case p.Basis != nil:
		return inBasis
	}
	return onTheGrid
}

// gapsDecide reports whether too many nulls would make the method pace.
func (p Params) gapsDecide(kind dataset.Kind, joint bool) bool {
	return kind == dataset.Curves && !joint && p.Method == "" && p.Gaps == "" && p.method(kind) == onTheGrid
}

func check(in engine.Shapes, p Params) error {
	x := in.Of("x")
	method := p.method(x.Kind)
	if err := checkVariables(in, p, method); err != nil {
		return err
	}
	switch {
	case x.Kind == dataset.SparseCurves && method != byPACE:
		return fault.Param("method", `is %q, but sparse curves take only "pace": leave it out, or smooth the curves onto a grid first`, method)
	case x.Kind == dataset.Surfaces && method != onTheGrid:
		return fault.Input("x", `is surfaces, which take only the method "grid", not %q: leave out method, basis and penalty, and smooth the surfaces first if they are rough`, method)
	case x.Rows < 2:
		return fault.Input("x", "has 1 row, and one row has no variation: give at least 2")
	case p.Components > 0 && p.VarianceExplained != usualShare:
		return fault.Param("variance_explained", "chooses the number of components, which components already gives: leave one of them out")
	}
	if x.Missing > 0 && p.gapsDecide(x.Kind, in.Has("x2")) {
		return nil // the rest is checked once the nulls have decided the method
	}
	if err := p.checkUsed(method); err != nil {
		return err
	}
	if method != byPACE && p.Components >= x.Rows {
		return fault.Param("components", "is %d, but %s have a rank of %d at most", p.Components, fault.Count(x.Rows, "observation"), x.Rows-1)
	}
	if method == penalized && p.Penalty == nil && x.Rows < 3 {
		return fault.Param("penalty", "cannot be chosen from 2 curves: give it, or give more curves")
	}
	return p.Basis.Check()
}

// checkVariables refuses roles and weights that do not make up one list of variables.
func checkVariables(in engine.Shapes, p Params, method string) error {
	count := 0
	for j, role := range variableRoles {
		switch {
		case in.Has(role) && j > count:
			return fault.Input(role, "is given without %s: number the variables without a gap", variableRoles[count])
		case in.Has(newRoles[j]) && !in.Has(role):
			return fault.Input(newRoles[j], "is given without %s: give both or neither", role)
		case in.Has(role) && in.Has(newRoles[j]) != in.Has("new_x"):
			return fault.Input(newRoles[j], "and new_x go together: scores need new observations of each variable")
		case in.Has(role):
			count++
		}
	}
	switch {
	case count > 1 && method != onTheGrid:
		return fault.Input("x2", `is given, but several variables take only the method "grid", not %q: smooth each variable onto a grid first`, method)
	case p.Weights != nil && len(p.Weights) != count:
		return fault.Param("weights", "has %d numbers for %s: give one for each of x, x2, ...", len(p.Weights), fault.Count(count, "variable"))
	}
	return nil
}

// checkUsed refuses a parameter that the method would ignore.
func (p Params) checkUsed(method string) error {
	for _, use := range []struct {
		name    string
		given   bool
		methods []string
	}{
		{"basis", p.Basis != nil, []string{inBasis, penalized}},
		{"penalty", p.Penalty != nil, []string{penalized}},
		{"penalty_order", p.PenaltyOrder != nil, []string{penalized}},
		{"folds", p.Folds != folds.Default, []string{penalized}},
		{"grid", p.Grid.Given(), []string{inBasis, penalized, byPACE}},
		{"bandwidth", p.Bandwidth != pace.Bandwidth{}, []string{byPACE}},
		{"noise_variance", p.NoiseVariance != nil, []string{byPACE}},
		{"level", p.Level != usualShare, []string{byPACE}},
		{"gaps", p.Gaps != "", []string{onTheGrid, inBasis, penalized}},
	} {
		if use.given && !slices.Contains(use.methods, method) {
			return fault.Param(use.name, "is not used by the method %s: leave it out, or set method to %s", method, strings.Join(use.methods, " or "))
		}
	}
	if p.Penalty != nil && p.Folds != folds.Default {
		return fault.Param("folds", "serves to choose penalty, which is given: leave one of them out")
	}
	return nil
}
