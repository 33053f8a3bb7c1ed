package arima

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/acf"
	"github.com/loeve-fda/loeve/internal/engine/statespace"
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/fault"
)

// Season is a fixed seasonal pattern: cos(2πjt / Period) and sin(2πjt / Period) for j = 1 to Harmonics.
type Season struct {
	Period    float64 `json:"period"`
	Harmonics int     `json:"harmonics"` // in parameters, 0 lets the data choose
}

// mostHarmonics bounds the choice. In a week it reaches the seventh harmonic of the day.
const mostHarmonics = 50

func checkSeasons(seasons []Season) error {
	for i, season := range seasons {
		if most := int(season.Period / 2); season.Harmonics > most {
			return fault.Param(fmt.Sprintf("fourier/%d/harmonics", i), "is %d, but a period of %v has only %d", season.Harmonics, season.Period, most)
		}
	}
	return nil
}

// wave is one Fourier regressor.
type wave struct {
	season, harmonic int
	frequency        float64 // in cycles a step
	sine             bool
}

// waves lists the regressors of the seasons. It leaves out those that an earlier season has, those
// that are zero and those that the seasonal difference removes.
func (f form) waves(seasons []Season) (waves []wave) {
	const same = 1e-12
	for i, season := range seasons {
		for j := 1; j <= season.Harmonics; j++ {
			w := wave{season: i, harmonic: j, frequency: float64(j) / season.Period}
			repeated := slices.ContainsFunc(waves, func(v wave) bool { return math.Abs(v.frequency-w.frequency) < same })
			removed := f.seasonalD > 0 && !f.armax && math.Abs(math.Remainder(w.frequency*float64(f.period), 1)) < same
			if repeated || removed {
				continue
			}
			if waves, w.sine = append(waves, w), true; w.frequency < 0.5-same {
				waves = append(waves, w)
			}
		}
	}
	return waves
}

// fill rotates a point, which it sets afresh often enough that rounding cannot build up.
func (w wave) fill(out []float64) []float64 {
	var point complex128
	turn := cmplx.Rect(1, 2*math.Pi*w.frequency)
	for t := range out {
		if t%64 == 0 {
			point = cmplx.Rect(1, 2*math.Pi*math.Mod(w.frequency*float64(t), 1))
		}
		if out[t] = real(point); w.sine {
			out[t] = imag(point)
		}
		point *= turn
	}
	return out
}

// chooseSeasons fills in the numbers of harmonics by BIC. A wave's gain in −2 log L is about its sum of
// squares over the errors' spectrum at its frequency, so no ARIMA model need be fitted to find it. The
// spectrum is that of an autoregression on what the waves chosen so far leave, starting from all.
func chooseSeasons(ctx context.Context, data Data, p Params) ([]Season, error) {
	asked := p.seasons()
	if !slices.ContainsFunc(asked, func(s Season) bool { return s.Harmonics == 0 }) {
		return asked, nil
	}
	seasons := slices.Clone(asked)
	for i, season := range seasons {
		most := min(mostHarmonics, int(season.Period/2), data.Observed()/(8*len(seasons)))
		if float64(len(data.X)) < season.Period && season.Harmonics == 0 {
			most = 0
			engine.Warn(ctx, "season_left_out", "#/inputs/x", "the series is shorter than the period %v, so that season is not modelled", season.Period)
		}
		seasons[i].Harmonics = cmp.Or(season.Harmonics, most)
	}
	x, err := unexplained(ctx, data, nil)
	if err != nil {
		return nil, err
	}
	waves := form{}.waves(seasons)
	for range 3 {
		gains, err := waveGains(ctx, x, waves, seasons)
		if err != nil {
			return nil, err
		}
		for i := range seasons {
			seasons[i].Harmonics = cmp.Or(asked[i].Harmonics, bestCount(waves, gains, i, math.Log(float64(data.Observed()))))
		}
	}
	return seasons, nil
}

func waveGains(ctx context.Context, x []float64, waves []wave, chosen []Season) ([]float64, error) {
	n := len(x)
	residual, row := slices.Clone(x), make([]float64, n)
	floats.AddConst(-stats.Mean(x), residual)
	// Waves are nearly orthogonal, so a few sweeps of projections do for least squares.
	gains, amplitudes := make([]float64, len(waves)), make([]float64, len(waves))
	for range 4 {
		floats.AddConst(-stats.Mean(residual), residual)
		floats.Span(row, -1, 1)
		floats.AddScaled(residual, -floats.Dot(row, residual)/floats.Dot(row, row), row)
		for i := 0; i < len(waves) && ctx.Err() == nil; i++ {
			w := waves[i]
			squares := floats.Dot(w.fill(row), row)
			change := floats.Dot(row, residual) / squares
			gains[i] = squares * (amplitudes[i] + change) * (amplitudes[i] + change)
			if w.harmonic <= chosen[w.season].Harmonics {
				amplitudes[i] += change
				floats.AddScaled(residual, -change, row)
			}
		}
	}
	c, err := acf.Autocovariance(ctx, residual, min(n/4, int(10*math.Log10(float64(n)))))
	if err != nil || c[0] == 0 {
		return gains, err
	}
	partial, _, err := acf.DurbinLevinson(ctx, c)
	if err != nil {
		return nil, err
	}
	a, variance := autoregressionByBIC(partial[1:], c[0], float64(n))
	for i, w := range waves {
		var response complex128
		for lag, coefficient := range a {
			response += cmplx.Rect(coefficient, 2*math.Pi*w.frequency*float64(lag))
		}
		gains[i] *= real(response*cmplx.Conj(response)) / variance
	}
	return gains, nil
}

func autoregressionByBIC(partial []float64, variance, n float64) (statespace.Polynomial, float64) {
	order, best, criterion := 0, 0.0, 0.0
	for k, r := range partial {
		if criterion += n*math.Log1p(-r*r) + math.Log(n); criterion < best {
			order, best = k+1, criterion
		}
	}
	coefficients := make([]float64, order)
	for k, r := range partial[:order] {
		acf.StepUp(coefficients[:k+1], r)
		variance *= 1 - r*r
	}
	return statespace.Polynomial{1}.Times(coefficients, -1, 1), variance
}

// bestCount returns the number of a season's harmonics whose gains most exceed the penalty on each wave.
func bestCount(waves []wave, gains []float64, season int, penalty float64) (count int) {
	best, total := 0.0, 0.0
	for i, w := range waves {
		if w.season != season {
			continue
		}
		lastOfPair := i+1 == len(waves) || !waves[i+1].sine
		if total += gains[i] - penalty; total > best && lastOfPair {
			count, best = w.harmonic, total
		}
	}
	return count
}
