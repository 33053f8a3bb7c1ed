package regression

import (
	"slices"
	"strings"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/basis"
	"github.com/loeve-fda/loeve/internal/engine/folds"
	"github.com/loeve-fda/loeve/internal/fault"
)

// Params are the parameters of the analysis. Those left out are zero.
type Params struct {
	Model        string      `json:"model"`
	Method       string      `json:"method"`
	Family       string      `json:"family"`
	Components   int         `json:"components"`
	Selection    string      `json:"selection"`
	Penalty      *float64    `json:"penalty"`
	Basis        *basis.Spec `json:"basis"`
	PenaltyOrder *int        `json:"penalty_order"`
	Folds        int         `json:"folds"`
}

// methods lists each model's: first the default, then the default if a penalty is given.
var methods = map[string][]string{
	functionOnFunction: {"fpca", "ridge"},
	scalarOnFunction:   {"fpca", "ridge", "penalized"},
	functionOnScalar:   {"pointwise", "penalized"},
	concurrent:         {"pointwise", "penalized"},
}

func modelOf(x, y dataset.Kind) string {
	switch {
	case x == dataset.Series:
		return functionOnScalar
	case y == dataset.Series:
		return scalarOnFunction
	}
	return functionOnFunction
}

// settled fills in the model and the method.
func (p Params) settled(x, y dataset.Kind) Params {
	if p.Model == "" {
		p.Model = modelOf(x, y)
	}
	switch {
	case p.Method != "":
	case p.Basis != nil && p.Model != functionOnFunction:
		p.Method = "penalized"
	case p.Penalty != nil:
		p.Method = methods[p.Model][1]
	default:
		p.Method = methods[p.Model][0]
	}
	return p
}

func (p Params) penalised() bool { return p.Method == "ridge" || p.Method == "penalized" }

func (p Params) crossValidates() bool {
	return p.penalised() && p.Penalty == nil || p.Method == "fpca" && p.Components == 0 && p.Selection == "cv"
}

func check(in engine.Shapes, p Params) error {
	x, y := in.Of("x"), in.Of("y")
	p = p.settled(x.Kind, y.Kind)
	implied := modelOf(x.Kind, y.Kind)
	switch {
	case x.Kind == dataset.Series && y.Kind == dataset.Series:
		return fault.Input("y", "is of the kind series, as x is, but one of the two must be curves: for a time series on covariates, use arima")
	case y.Kind == dataset.Series && y.Rows > 1:
		return fault.Input("y", "has %d rows, but a scalar response is one row, with one column an observation", y.Rows)
	case p.Model != implied && (p.Model != concurrent || implied != functionOnFunction):
		return fault.Param("model", "is %q, but with x as %s and y as %s it is %q: leave it out", p.Model, x.Kind, y.Kind, implied)
	case !slices.Contains(methods[p.Model], p.Method):
		return fault.Param("method", "is %q, but the model %s has only %s", p.Method, p.Model, strings.Join(methods[p.Model], " and "))
	}
	if err := p.checkUsed(); err != nil {
		return err
	}
	if err := p.Basis.Check(); err != nil {
		return err
	}
	return p.checkSize(x)
}

// checkUsed refuses a parameter that would be ignored.
func (p Params) checkUsed() error {
	for _, rule := range []struct {
		name        string
		given, used bool
		usedBy      string
	}{
		{"family", p.Family != "gaussian", p.Model == scalarOnFunction, "a scalar y"},
		{"components", p.Components > 0, p.Method == "fpca", `the method "fpca"`},
		{"selection", p.Selection != "cv", p.Method == "fpca" && p.Components == 0, `the method "fpca" without components`},
		{"penalty", p.Penalty != nil, p.penalised(), `the methods "ridge" and "penalized"`},
		{"basis", p.Basis != nil, p.Method == "penalized", `the method "penalized"`},
		{"penalty_order", p.PenaltyOrder != nil, p.Method == "penalized", `the method "penalized"`},
		{"folds", p.Folds != folds.Default, p.crossValidates(), "choosing components or penalty by cross-validation"},
	} {
		if rule.given && !rule.used {
			return fault.Param(rule.name, "is only for %s, and this is the model %s by the method %q: leave it out", rule.usedBy, p.Model, p.Method)
		}
	}
	return nil
}

func (p Params) checkSize(x dataset.Shape) error {
	n, slopes := x.Rows, 1
	if x.Kind == dataset.Series {
		n, slopes = x.Columns, x.Rows
	}
	switch most := min(n-1, x.Columns); {
	case n <= slopes:
		return fault.Input("x", "has %s, but an intercept and %s need at least %d", fault.Count(n, "observation"), fault.Count(slopes, "predictor"), slopes+1)
	case p.Components > most:
		return fault.Param("components", "is %d, but %d curves on %d points allow at most %d", p.Components, n, x.Columns, most)
	case p.crossValidates() && n-(n+p.Folds-1)/p.Folds < 2:
		return fault.Input("x", "has %d observations, too few to cross-validate in %d folds: give components or penalty", n, min(n, p.Folds))
	}
	return nil
}
