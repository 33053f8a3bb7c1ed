package arima

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/decompose"
	"github.com/loeve-fda/loeve/internal/engine/require"
	"github.com/loeve-fda/loeve/internal/engine/statespace"
	"github.com/loeve-fda/loeve/internal/engine/unitroot"
)

// chooseDifferences returns the least form that a search may reach. A strong season is differenced
// (Wang, Smith and Hyndman 2006), and then the series until the KPSS test accepts it.
func chooseDifferences(ctx context.Context, data Data, seasons []Season, p Params) (f form, err error) {
	f = p.form()
	f.constant = false
	if p.Constant == nil && f.seasonalD == 0 { // or else the mean would be taken as 0 for want of values
		if err := require.Length(data.Observed(), form{constant: true}.needed(0), "an automatic ARIMA model"); err != nil {
			return f, err
		}
	}
	x, err := unexplained(ctx, data, seasons)
	if err != nil {
		return f, err
	}
	spare := data.Observed() - f.needed(len(f.waves(seasons))+data.Covariates.Rows)
	if p.searchesSeason() && len(x) > 2*p.Period && spare >= p.Period {
		strength, err := decompose.SeasonalStrength(ctx, x, p.Period)
		if err != nil {
			return f, err
		}
		if strength > 0.64 {
			f.seasonalD, spare = 1, spare-p.Period
		}
	}
	if spare > 0 {
		f.d, err = unitroot.Differences(ctx, f.differences().Apply(x))
	}
	if f.d = min(f.d, max(0, spare)); p.Constant != nil && *p.Constant {
		f.d = min(f.d, 1-f.seasonalD)
	}
	return f, err
}

// unexplained returns the series less its regression, with gaps interpolated.
func unexplained(ctx context.Context, data Data, seasons []Season) ([]float64, error) {
	if len(seasons)+data.Covariates.Rows == 0 {
		return statespace.Filled(data.X), nil
	}
	s, err := newSample(ctx, data, seasons, form{constant: true})
	if err != nil { // the covariates may hold a constant of their own
		if s, err = newSample(ctx, data, seasons, form{}); err != nil {
			return nil, err
		}
	}
	x := slices.Clone(data.X)
	for j, b := range statespace.NewLikelihood(s.regression).Coefficients() {
		floats.AddScaled(x, -b, s.regressors[j])
	}
	return statespace.Filled(x), nil
}

// samplesFor returns the samples with and without the constant, as far as each is allowed.
func samplesFor(ctx context.Context, data Data, seasons []Season, f form, p Params) (map[bool]*sample, error) {
	choices := []bool{true, false}
	switch differences := f.d + f.seasonalD; {
	case p.Constant != nil:
		choices = []bool{*p.Constant}
	case differences > 1:
		choices = []bool{false}
	}
	samples := map[bool]*sample{}
	var refusal error
	for _, f.constant = range choices {
		// After a Box-Cox transformation, zero is a place that depends on the unit.
		if !f.constant && p.BoxCox != nil && f.d+f.seasonalD == 0 && samples[true] != nil {
			break
		}
		s, err := newSample(ctx, data, seasons, f)
		if refusal = err; err == nil {
			samples[f.constant] = s
		}
	}
	if len(samples) == 0 {
		return nil, refusal
	}
	return samples, ctx.Err()
}

// affordable returns the samples on which to compare models. They have their gaps filled if exact
// likelihoods would make the thousands of evaluations of a search take minutes.
func affordable(ctx context.Context, exact map[bool]*sample, seasons []Season, f form, p Params) (map[bool]*sample, error) {
	s := cmp.Or(exact[true], exact[false])
	if !s.regression.GapsAreCostly() {
		return exact, nil
	}
	data, err := s.data.Filled(ctx, p.Period)
	if err != nil {
		return nil, err
	}
	engine.Warn(ctx, "orders_from_filled_series", "#/inputs/x", "the series is long and has many gaps, so the candidates were compared with the gaps "+
		"interpolated; the chosen model was then fitted exactly, with its gaps")
	filled := map[bool]*sample{}
	for _, f.constant = range []bool{true, false} {
		if exact[f.constant] != nil {
			if filled[f.constant], err = newSample(ctx, data, seasons, f); err != nil {
				return nil, err
			}
		}
	}
	return filled, nil
}
