package lagcov

import (
	"context"
	"math"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
)

// ForLongRun returns the window with its bandwidth, if none was given, chosen for a long-run
// covariance: the largest that any of the series asks for.
func (w Window) ForLongRun(ctx context.Context, series ...*Series) (Window, error) {
	if w.Shape == FlatTop {
		return w.choose(series, func(s *Series) (float64, error) {
			m, err := measureMemory(ctx, s)
			return m.bandwidth, err
		})
	}
	return w.choose(series, func(s *Series) (float64, error) { return plugInBandwidth(ctx, s, w.Shape) })
}

// ForSpectrum is [Window.ForLongRun] for a spectral density at all frequencies.
func (w Window) ForSpectrum(ctx context.Context, series ...*Series) (Window, error) {
	return w.choose(series, func(s *Series) (float64, error) { return spectralBandwidth(ctx, s, w.Shape) })
}

func (w Window) choose(series []*Series, rule func(*Series) (float64, error)) (Window, error) {
	if w.Bandwidth > 0 {
		return w, nil
	}
	for i, s := range series {
		if i > 0 && s == series[i-1] {
			continue
		}
		bandwidth, err := rule(s)
		if err != nil {
			return w, err
		}
		w.Bandwidth = max(w.Bandwidth, bandwidth)
	}
	return w, nil
}

// memory is what the autocovariances up to lag √n say of how long a series remembers. Norms and
// traces are relative to the trace of C_0.
type memory struct {
	norms, traces []float64
	bandwidth     float64
}

// measureMemory finds the last lag m whose autocorrelation passes 2 √(log₁₀ n / n), and gives the
// flat-top bandwidth min(2m + 2, √n). After Politis (2003), Journal of Nonparametric Statistics 15.
func measureMemory(ctx context.Context, s *Series) (memory, error) {
	n := float64(s.N)
	var m memory
	last := 1
	err := Each(ctx, s, s, Range(0, int(math.Sqrt(n))), func(h int, c array.Matrix) error {
		m.norms = append(m.norms, math.Sqrt(SquaredNorm(c))/s.Trace)
		m.traces = append(m.traces, linalg.Trace(c)/s.Trace)
		if h > 0 && m.norms[h] > 2*math.Sqrt(math.Log10(n)/n) {
			last = h
		}
		return nil
	})
	m.bandwidth = min(float64(2*last+2), math.Sqrt(n))
	return m, err
}

// windowConstants are the order r and constant c in W(u) ≈ 1 − c|u|ʳ, and the integral of W².
type windowConstants struct{ order, constant, energy float64 }

func constantsOf(shape string) windowConstants {
	if shape == Parzen {
		return windowConstants{2, 6, 151.0 / 280}
	}
	return windowConstants{1, 1, 2.0 / 3}
}

// balance returns the bandwidth, within [1, most], with the least squared bias plus variance.
func (k windowConstants) balance(n int, bias, variance, most float64) float64 {
	if bias == 0 {
		return 1
	}
	best := math.Pow(2*k.order*k.constant*k.constant*float64(n)/k.energy*(bias/variance), 1/(2*k.order+1))
	return max(1, min(best, most))
}

// plugInBandwidth estimates the bias by ‖G_r‖² and the variance by ‖G_0‖² + (tr G_0)², where
// G_r = Σₕ |h|ʳ flat_top(h / n^0.2) C_h. Rice and Shang (2017), Journal of Time Series Analysis 38.
func plugInBandwidth(ctx context.Context, s *Series, shape string) (float64, error) {
	k, pilot := constantsOf(shape), Window{FlatTop, math.Pow(float64(s.N), 0.2)}
	level, err := LongRun(ctx, s, s, pilot)
	if err != nil {
		return 0, err
	}
	slope, err := weightedSum(ctx, s, s, pilot.Reach(s.N), func(h int) float64 { return pilot.Weight(h) * math.Pow(float64(h), k.order) })
	trace := linalg.Trace(level)
	return k.balance(s.N, SquaredNorm(slope), SquaredNorm(level)+trace*trace, float64(s.N-1)), err
}

// spectralBandwidth integrates the same bias and variance over all frequencies, with a flat-top
// pilot at the memory bandwidth. After Bühlmann (1996), Journal of Time Series Analysis 17.
func spectralBandwidth(ctx context.Context, s *Series, shape string) (float64, error) {
	m, err := measureMemory(ctx, s)
	if err != nil {
		return 0, err
	}
	k, pilot := constantsOf(shape), Window{FlatTop, m.bandwidth}
	bias, variance := 0.0, 1.0
	for h := 1; h < len(m.norms); h++ {
		bias += 2 * math.Pow(pilot.Weight(h)*math.Pow(float64(h), k.order)*m.norms[h], 2)
		variance += 2 * math.Pow(pilot.Weight(h)*m.traces[h], 2)
	}
	return k.balance(s.N, bias, variance, widestSpectral(float64(s.N))), nil
}

func widestSpectral(n float64) float64 { return min(n-1, 3*math.Sqrt(n)) }

// MostSpectralLags bounds the lags of one sign that a spectral density of n curves holds.
func (w Window) MostSpectralLags(n float64) float64 {
	if w.Bandwidth > 0 {
		return min(n, w.Bandwidth+1)
	}
	return widestSpectral(n) + 1
}
