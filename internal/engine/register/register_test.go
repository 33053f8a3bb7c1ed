package register

import (
	"maps"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/curveset/curvetest"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
)

func job(params string, x *dataset.Dataset, others ...engine.Inputs) enginetest.Job {
	in := engine.Inputs{"x": x}
	for _, more := range others {
		maps.Copy(in, more)
	}
	return enginetest.Job{Analysis: Analysis, Inputs: in, Params: params}
}

func peaks(t float64) float64 {
	first, second := (t-0.3)/0.13, (t-0.7)/0.13
	return math.Exp(-first*first) + 0.7*math.Exp(-second*second)
}

// warped returns five curves whose warps are t + a t (1 − t), with a from −0.4 to 0.4, and those warps.
func warped() (x, warps *dataset.Dataset) {
	a := func(i int) float64 { return 0.2 * float64(i-2) }
	x = curvetest.Sample(5, 80, func(i int, s float64) float64 {
		return peaks(2 * s / (1 + a(i) + math.Sqrt((1+a(i))*(1+a(i))-4*a(i)*s)))
	})
	return x, curvetest.Sample(5, 80, func(i int, t float64) float64 { return t + a(i)*t*(1-t) })
}

func TestElasticRecoversCentredWarps(t *testing.T) {
	x, warps := warped()
	r, _ := enginetest.Run[Result](t, job("", x))
	enginetest.Close(t, "warps", r.Warps.Data, warps.Values.Data, 0.01)
	enginetest.Close(t, "mean warp", enginetest.Scaled(0.2, linalg.TMulVec(r.Warps, []float64{1, 1, 1, 1, 1})), x.Grid, 1e-12)
	if !r.Converged || r.Shifts != nil || r.Variance.Amplitude > 0.002*r.Variance.Total {
		t.Errorf("converged = %v, shifts = %v, variance = %+v, want all variance to be phase", r.Converged, r.Shifts, r.Variance)
	}
	stiff, _ := enginetest.Run[Result](t, job(`{"penalty": 1e6}`, x.Pick([]int{0, 4})))
	enginetest.Close(t, "stiff warp", stiff.Warps.Row(0), x.Grid, 1e-12)
}

func TestMatchFindsTheBestOfAllPaths(t *testing.T) {
	const cells, stiffness = 9, 0.3
	for seed := range int64(10) {
		v := curvetest.Walks(seed, 2, cells).Values
		target, q := v.Row(0), v.Row(1)
		gainOf := func(p path) float64 {
			warped, roots := make([]float64, cells), 0.0
			p.addWarped(warped, q)
			p.walk(func(m *move, _, _ int) { roots += math.Sqrt(float64(m.across * m.up)) })
			return floats.Dot(target, warped) + stiffness*(roots-cells)
		}
		best := math.Inf(-1)
		var extend func(p path, i, j int)
		extend = func(p path, i, j int) {
			if i == cells && j == cells {
				best = max(best, gainOf(p))
			}
			for k := 0; k < len(moves) && i < cells && j < cells; k++ {
				extend(append(p, uint8(k)), i+moves[k].across, j+moves[k].up)
			}
		}
		extend(nil, 0, 0)
		p, gain := newMatcher(target, stiffness).match(newTable(cells), q, nil)
		enginetest.Close(t, "gain", []float64{gain, gainOf(p)}, []float64{best, best}, 1e-12)
	}
}

func TestAUsedTableGivesWhatAFreshOneDoes(t *testing.T) {
	const cells = 90
	v := curvetest.Walks(1, 4, cells).Values
	m, used := newMatcher(v.Row(0), 0.1), newTable(cells)
	near, _ := m.match(used, v.Row(1), nil)
	for i, corridor := range []path{near, nil} {
		_, got := m.match(used, v.Row(2+i), corridor)
		fresh := newTable(cells)
		copy(fresh.padded[longestMove:], v.Row(2+i))
		fresh.bound(cells, corridor)
		for step := 1; step <= cells; step++ {
			fresh.searchGo(step, m.gains[step*len(moves):])
		}
		enginetest.Close(t, "gain", []float64{got}, []float64{fresh.best[fresh.place(cells, cells)]}, 1e-12)
	}
}

func TestShiftsAroundAWholePeriod(t *testing.T) {
	shifts := []float64{-0.413, -0.2, 0, 0.2, 0.413}
	x := curvetest.Sample(5, 100, func(i int, t float64) float64 { return math.Exp(2 * math.Cos(2*math.Pi*(t-shifts[i]))) })
	r, _ := enginetest.Run[Result](t, job(`{"method": "shift", "period": 1}`, x, engine.Inputs{"template": x.Pick([]int{2})}))
	enginetest.Close(t, "shifts", *r.Shifts, shifts, 1e-3)
	if r, _ = enginetest.Run[Result](t, job(`{"method": "shift", "period": 1}`, x)); !r.Converged || r.Variance.Amplitude > 1e-5*r.Variance.Total {
		t.Errorf("without a template: converged = %v and variance = %+v, want the curves to coincide", r.Converged, r.Variance)
	}
}

func TestAFractionalPeriodGoesWithGaps(t *testing.T) {
	x, _ := warped()
	x.Values.Set(1, 5, math.NaN())
	if _, done := enginetest.Run[Result](t, job(`{"method": "shift", "period": 1.05}`, x)); !done.Warned("gaps_filled") {
		t.Errorf("warnings = %v, want gaps_filled", done.Warnings)
	}
}

func TestAFlatCurveIsLeftAlone(t *testing.T) {
	x, _ := warped()
	flat := curvetest.Sample(1, 80, func(int, float64) float64 { return 3 })
	for _, params := range []string{"", `{"method": "shift"}`} {
		r, _ := enginetest.Run[Result](t, job(params, x.Pick([]int{0}), engine.Inputs{"template": x.Pick([]int{1}), "new_x": flat}))
		enginetest.Close(t, "warp", r.NewWarps.Data, x.Grid, 1e-12)
	}
}

func TestUnitsModelsAndCores(t *testing.T) {
	x, _ := warped()
	x = x.Pick([]int{0, 3})
	for _, params := range []string{`{"penalty": 0.1}`, `{"method": "shift"}`} {
		want, _ := enginetest.Run[Result](t, job(params, x))
		for _, units := range curvetest.Changes {
			got, _ := enginetest.Run[Result](t, job(params, units.Apply(x)))
			floats.AddConst(-units.Origin, got.Warps.Data)
			enginetest.Close(t, params+" warps", got.Warps.Data, enginetest.Scaled(units.Time, want.Warps.Data), 1e-5)
		}
		curvetest.SameOnAnyCores(t, job(params, x))
		curvetest.SameFromModel(t, job(params, x, engine.Inputs{"new_x": x.Pick([]int{1})}), "new_warps", "new_aligned")
	}
}

func TestRefusals(t *testing.T) {
	x, _ := warped()
	flat := curvetest.Sample(3, 80, func(i int, _ float64) float64 { return float64(i) })
	enginetest.Refused(t, job("", flat), "constant")
	enginetest.Refused(t, job("", x.Pick([]int{0})), "at least 2", "template")
	enginetest.Refused(t, job("", x, engine.Inputs{"template": x}), "template", "must be one")
	enginetest.Refused(t, job("", x, engine.Inputs{"template": flat.Pick([]int{1})}), "template", "constant")
	enginetest.Refused(t, job(`{"period": 1}`, x), "params/period", "shift")
	enginetest.Refused(t, job(`{"method": "shift", "period": 0.5}`, x), "params/period", "at least")
	enginetest.Refused(t, job(`{"method": "shift", "max_shift": 3}`, x), "params/max_shift", "at most")
	enginetest.Refused(t, job(`{"method": "shift", "penalty": 1}`, x), "params/penalty")
}
