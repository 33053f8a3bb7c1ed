package forecast

import (
	"cmp"
	"slices"

	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/lagcov"
	"github.com/loeve-fda/loeve/internal/engine/lagged"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/fault"
)

// Params are the parameters of forecast_curves, as the spec fills them in. A zero among the tuning
// values leaves it to the data.
type Params struct {
	Method              string                  `json:"method"`
	Horizon             int                     `json:"horizon"`
	Period              int                     `json:"period"`
	Level               float64                 `json:"level"`
	Band                string                  `json:"band"`
	Transform           string                  `json:"transform"`
	Components          int                     `json:"components"`
	Lags                engine.CountOrList[int] `json:"lags"`
	CovariateComponents int                     `json:"covariate_components"`
	Penalty             float64                 `json:"penalty"`
	Seed                int64                   `json:"seed"`
}

func (p Params) lags() []int { return lagcov.Listed(p.Lags, 1) }

// Check refuses parameters that contradict each other, or that n curves cannot carry.
func (p Params) Check(n int) error {
	if err := cmp.Or(lagcov.CheckLength(n), lagcov.CheckLags("lags", p.lags(), n)); err != nil {
		return err
	}
	plain := p.Method == "naive" || p.Method == "mean"
	switch {
	case n < 2*p.Period:
		return fault.Param("period", "is %d, so two full periods need %d curves, but x has %d", p.Period, 2*p.Period, n)
	case p.Components > 0 && plain:
		return fault.Param("components", "has no effect on the method %s: leave it out", p.Method)
	case p.Lags.Given() && (plain || p.Method == "arima"):
		return fault.Param("lags", "has no effect on the method %s: leave it out, or use far or var", p.Method)
	}
	return nil
}

func check(in engine.Shapes, p Params) error {
	switch {
	case p.Penalty > 0 && !in.Has("partial"):
		return fault.Param("penalty", "has no effect without the input partial: leave it out")
	case p.CovariateComponents > 0 && !in.Has("covariate_curves"):
		return fault.Param("covariate_components", "has no effect without the input covariate_curves: leave it out")
	}
	n := in.Of("x").Rows
	return cmp.Or(p.Check(n), sizes{
		later: in.Of("new_x").Rows, partial: in.Of("partial").Rows,
		covariates: in.Of("covariates").Columns, covariateCurves: in.Of("covariate_curves").Rows,
	}.check(n, p.Horizon))
}

// sizes holds the length in time of each optional input, which is 0 if it was left out.
type sizes struct{ later, partial, covariates, covariateCurves int }

func sizesOf(in engine.Inputs) (s sizes) {
	rows := func(role string) int {
		if in[role] == nil {
			return 0
		}
		return in[role].Rows()
	}
	if in["covariates"] != nil {
		s.covariates = in["covariates"].Values.Cols
	}
	s.later, s.partial, s.covariateCurves = rows("new_x"), rows("partial"), rows("covariate_curves")
	return s
}

func (s sizes) check(n, horizon int) error {
	ahead := max(horizon, s.later)
	const advice = "has %s, but needs %d: one for each of the %d curves of x, from its first, and %d for those to forecast"
	switch {
	case s.partial > 0 && s.later > 0:
		return fault.Input("partial", "is the curve after x, so it cannot be given with new_x: add the curves of new_x to x")
	case s.partial > 1:
		return fault.Input("partial", "has %d curves, but must be one: the next, with null where it is not yet seen", s.partial)
	case s.covariates > 0 && s.covariates < n+ahead:
		return fault.Input("covariates", advice, fault.Count(s.covariates, "column"), n+ahead, n, ahead)
	case s.covariateCurves > 0 && s.covariateCurves < n+ahead:
		return fault.Input("covariate_curves", advice, fault.Count(s.covariateCurves, "curve"), n+ahead, n, ahead)
	}
	return nil
}

// known reports whether the covariates, if there are any, reach the given number of rows.
func (s sizes) known(rows int) bool {
	return !slices.ContainsFunc([]int{s.covariates, s.covariateCurves}, func(size int) bool { return size > 0 && size < rows })
}

// Memory estimates the bytes that [Curves] holds for n curves of so many points, with the inputs' covariates.
func (p Params) Memory(in engine.Shapes, n, points float64) float64 {
	horizon, count := float64(p.Horizon), float64(lagged.LongestSearch(int(n))+1)
	reach := count
	if p.Lags.Given() {
		count, reach = float64(len(p.lags())), float64(lagcov.Reach(p.lags()))
	}
	origins := min(n, max(n/4, mostOrigins+horizon))
	errors := (3*min(horizon, reach) + 2) * origins * points
	numbers := max(p.fittingNumbers(n, points, count), errors) + (3*n+10*horizon)*points
	if p.Transform != "none" {
		numbers += n * points
	}
	if p.Band == simultaneous {
		numbers += simulatedCurves * (2*points + min(n, mostMixed))
	}
	effects := float64(p.Period + in.Of("covariates").Rows)
	if _, columns := in.Size("covariate_curves"); columns > 0 {
		effects += float64(2 * max(mostCovariateComponents, p.CovariateComponents))
		numbers += lagcov.WorkingNumbers(n, columns, columns)
	}
	return 8 * (numbers + 4*n*effects)
}

// fittingNumbers bounds what the method's own fit holds. The automatic choice fits them all at once.
func (p Params) fittingNumbers(n, points, lags float64) float64 {
	side := min(n, points)
	scores := min(side, float64(max(mostVarComponents, p.Components)))
	onScores := linalg.BufferNumbers(n, points) + 3*side*side + scores*(10*n+3*points) + 4*(lags+1)*scores*(lags+1)*scores
	far := lagcov.SeriesNumbers(n, points) + lagged.TimeNumbers(n, points, points, lags, float64(p.Components))
	return map[string]float64{"var": onScores, "arima": onScores, "far": far, "auto": onScores + far + n*points}[p.Method]
}

func memory(in engine.Shapes, p Params) float64 {
	n, points := in.Size("x")
	later, _ := in.Size("new_x")
	numbers := 6 * later * points
	if in.Has("partial") {
		numbers += 4 * (n + points) * points
	}
	return 8*numbers + p.Memory(in, n, points)
}
