package particle

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/fault"
)

// Params are the parameters of [Analysis]. NoiseSD and DF are 0 if left out.
type Params struct {
	Model         string   `json:"model"`
	Mean          float64  `json:"mean"`
	Persistence   float64  `json:"persistence"`
	StateSD       float64  `json:"state_sd"`
	NoiseSD       float64  `json:"noise_sd"`
	DF            float64  `json:"df"`
	InitialMean   *float64 `json:"initial_mean"`
	InitialSD     *float64 `json:"initial_sd"`
	Particles     int      `json:"particles"`
	ResampleBelow float64  `json:"resample_below"`
	Seed          int64    `json:"seed"`
	Level         float64  `json:"level"`
}

// Filtered describes the state at each time, given the observations up to then.
type Filtered struct {
	Mean  []float64 `json:"mean"`
	SD    []float64 `json:"sd"`
	Lower []float64 `json:"lower"`
	Upper []float64 `json:"upper"`
}

// Result is the answer for one series.
type Result struct {
	Filtered      Filtered  `json:"filtered"`
	ESS           []float64 `json:"ess"`
	Resampled     []bool    `json:"resampled"`
	LogLikelihood float64   `json:"log_likelihood"`
	InitialMean   float64   `json:"initial_mean"`
	InitialSD     float64   `json:"initial_sd"`
}

func newResult(length int, p Params) *Result {
	series := func() []float64 { return make([]float64, length) }
	stationarySD := p.StateSD / math.Sqrt(1-p.Persistence*p.Persistence)
	return &Result{
		Filtered: Filtered{series(), series(), series(), series()}, ESS: series(), Resampled: make([]bool, length),
		InitialMean: *cmp.Or(p.InitialMean, &p.Mean), InitialSD: *cmp.Or(p.InitialSD, &stationarySD),
	}
}

// Analysis is particle_filter. Every row has the same random numbers, so its answer does not depend on the others.
var Analysis = engine.Define(engine.Definition[Params, engine.Timed[Result]]{
	Name:  "particle_filter",
	Roles: []engine.Role{{Name: "x", Kinds: engine.OnlySeries, Required: true}},
	Check: check,
	Memory: func(in engine.Shapes, p Params) float64 {
		rows, length := in.Size("x")
		return engine.SeriesMemory(rows, 8*length, workingNumbers(p.Particles, length))
	},
	Run: func(ctx context.Context, in engine.Inputs, p Params) (engine.Timed[Result], error) {
		return engine.EachTimed(ctx, in["x"], p, analyse)
	},
})

func check(_ engine.Shapes, p Params) error {
	additive := p.Model == "linear_gaussian" || p.Model == "student_t"
	switch {
	case additive && p.NoiseSD == 0:
		return fault.Param("noise_sd", "is required by the model %q: give the scale of the observation noise", p.Model)
	case !additive && p.NoiseSD > 0:
		return fault.Param("noise_sd", "does not apply to the model %q, in which the state sets the noise", p.Model)
	case p.Model == "student_t" && p.DF == 0:
		return fault.Param("df", `is required by the model "student_t": give the degrees of freedom of the noise`)
	case p.Model != "student_t" && p.DF > 0:
		return fault.Param("df", `applies only to the model "student_t"`)
	case math.Abs(p.Persistence) >= 1 && p.InitialSD == nil:
		return fault.Param("initial_sd", "is required, since with a persistence of %v the state has no stationary distribution to start from", p.Persistence)
	}
	return nil
}

func analyse(ctx context.Context, x []float64, p Params) (*Result, error) {
	if p.Model == "poisson" {
		if t := slices.IndexFunc(x, func(v float64) bool { return v < 0 || v > math.Floor(v) }); t >= 0 {
			return nil, fault.Input("x", `has the value %v at position %d, but the model "poisson" takes counts: whole numbers from 0`, x[t], t)
		}
	}
	r, err := run(ctx, x, p)
	if err != nil {
		return nil, err
	}
	if t := slices.IndexFunc(r.ESS, func(ess float64) bool { return ess < 0.01*float64(p.Particles) }); t >= 0 {
		engine.Warn(ctx, "few_effective_particles", "#/params/particles",
			"the effective sample size falls below 1%% of the particles, first at position %d, so the answer is rough from there: use more particles, or a model that fits better", t)
	}
	return r, nil
}
