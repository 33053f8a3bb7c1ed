// Package periodogram estimates the spectral density of a series (Bloomfield 2000, chapters 6 to 9).
package periodogram

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/decompose"
	"github.com/loeve-fda/loeve/internal/engine/fft"
	"github.com/loeve-fda/loeve/internal/engine/require"
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Result is the answer for one series.
type Result struct {
	Frequencies []float64 `json:"frequencies"`
	Power       []float64 `json:"power"`
	Smoothed    []float64 `json:"smoothed"`
	Lower       []float64 `json:"lower"`
	Upper       []float64 `json:"upper"`
	DF          float64   `json:"df"`
	Spans       []int     `json:"spans"`
	Peaks       []Peak    `json:"peaks"`
}

// Peak is a local maximum of the periodogram.
type Peak struct {
	Frequency float64 `json:"frequency"`
	Period    float64 `json:"period"`
	Power     float64 `json:"power"`
}

// chunk is how many values of a long series are one task.
const chunk = 1 << 14

// estimator holds what all the series share.
type estimator struct {
	Params
	x            array.Matrix
	length       int
	ramp         []float64 // the taper's first weights; the last mirror them
	squares      float64   // of all the taper's weights
	frequencies  []float64
	df           float64
	lower, upper float64 // the limits, over the estimate
	plans        sync.Pool

	// The memory of the results, one row a series. The transform works in it too.
	limits, spectra array.Matrix
}

func newEstimator(ctx context.Context, x array.Matrix, p Params) *estimator {
	length := x.Cols
	e := &estimator{Params: p, x: x, length: length, ramp: make([]float64, int(float64(length)*p.Taper+1e-9))}
	e.plans.New = func() any { return fft.NewReal(ctx, length) }
	if p.Spans == nil {
		e.Spans = []int{2*int(math.Sqrt(float64(length))/2) + 1}
	}
	e.allocate(ctx)
	e.squares = float64(length - 2*len(e.ramp))
	fourthPowers := e.squares
	for j := range e.ramp {
		h := (1 - math.Cos(math.Pi*(float64(j)+0.5)/float64(len(e.ramp)))) / 2
		e.ramp[j], e.squares, fourthPowers = h, e.squares+2*h*h, fourthPowers+2*h*h*h*h
	}
	impulse := make([]float64, 4*reach(e.Spans)+1)
	impulse[len(impulse)/2] = 1
	kernel := e.convolve(ctx, make([]float64, len(impulse)-2*reach(e.Spans)), impulse)
	e.df = 2 * e.squares * e.squares / (floats.Dot(kernel, kernel) * float64(length) * fourthPowers)
	chi := distuv.ChiSquared{K: e.df}
	e.lower, e.upper = e.df/chi.Quantile(min((1+p.Level)/2, 1-0x1p-53)), e.df/chi.Quantile((1-p.Level)/2)
	return e
}

// allocate makes the arrays of the results, side by side if they are large: clearing them takes as long as the transform.
func (e *estimator) allocate(ctx context.Context) {
	half := e.length / 2
	tasks := []func(){
		func() { e.limits = array.New(e.x.Rows, e.length+2) },
		func() { e.spectra = array.New(e.x.Rows, 2*(half+reach(e.Spans))) },
		func() {
			e.frequencies = make([]float64, half)
			for j := range e.frequencies {
				e.frequencies[j] = 2 * math.Pi * float64(j+1) / float64(e.length)
			}
		},
	}
	_ = parallel.Ranges(ctx, len(tasks), max(1, 8*chunk/len(e.x.Data)), func(lo, hi int) { // the rows check the context
		for _, task := range tasks[lo:hi] {
			task()
		}
	})
}

// reach returns how many ordinates on each side the smoothing takes in.
func reach(spans []int) (total int) {
	for _, span := range spans {
		total += span / 2
	}
	return total
}

// convolve applies each modified Daniell kernel, which is a centred moving average of one value
// less than its span. It fills dst with the values that had all their neighbours, and returns it,
// unfinished if ctx ends.
func (e *estimator) convolve(ctx context.Context, dst, values []float64) []float64 {
	for i, span := range e.Spans {
		rough, smooth := values, dst
		if i < len(e.Spans)-1 {
			smooth = make([]float64, len(values)-span+1)
		}
		_ = parallel.Ranges(ctx, len(smooth), max(chunk, 8*span), func(lo, hi int) { decompose.AverageTo(smooth[lo:hi], rough[lo:], span-1) })
		values = smooth
	}
	return values
}

// estimate returns, at ωⱼ = 2πj/T, the periodogram |Σₜ hₜ eₜ exp(−iωt)|² / (2π Σ h²) of the detrended
// series e under the taper h, and its smoothed form.
func (e *estimator) estimate(ctx context.Context, row int) (*Result, error) {
	left := e.limits.Row(row)[:e.length]
	err := e.taper(ctx, left, e.x.Row(row))
	if err != nil {
		return nil, err
	}
	half, margin, scale := e.length/2, reach(e.Spans), 1/(2*math.Pi*e.squares)
	spare, plan := e.spectra.Row(row), e.plans.Get().(*fft.Real)
	coefficients := plan.ForwardOver(left, spare)[1:]
	e.plans.Put(plan)
	engine.Progress(ctx, 0.5)

	padded, power := spare[:half+2*margin], spare[margin:margin+half]
	err = parallel.Ranges(ctx, half, chunk, func(lo, hi int) {
		for j, c := range coefficients[lo:hi] {
			power[lo+j] = scale * (real(c)*real(c) + imag(c)*imag(c))
		}
	})
	if err != nil {
		return nil, err
	}
	for k := range margin { // the spectrum is even and periodic, and ω₁ stands in for frequency 0
		padded[margin-1-k], padded[margin+half+k] = power[max(k, 1)-1], power[max(e.length-half-1-k, 1)-1]
	}
	r := &Result{
		Frequencies: e.frequencies, Power: power, Smoothed: e.convolve(ctx, spare[len(padded):], padded), DF: e.df, Spans: e.Spans,
		Peaks: e.peaks(power), Lower: left[:half:half], Upper: left[half : 2*half],
	}
	return r, parallel.Ranges(ctx, half, chunk, func(lo, hi int) {
		floats.ScaleTo(r.Lower[lo:hi], e.lower, r.Smoothed[lo:hi])
		floats.ScaleTo(r.Upper[lo:hi], e.upper, r.Smoothed[lo:hi])
	})
}

// taper sets left to x less its trend and under the taper.
func (e *estimator) taper(ctx context.Context, left, x []float64) error {
	trend := stats.FitTrend(x, e.Detrend == "linear")
	if math.IsNaN(trend.Mean) {
		return require.Unbroken(x, "the periodogram")
	}
	if err := parallel.Ranges(ctx, len(x), chunk, func(lo, hi int) { trend.Remove(left[lo:hi], x[lo:hi], lo) }); err != nil {
		return err
	}
	// If nothing is left, x is its trend, so twice the ends of x bound it. That spares most series a pass.
	if stats.Constant(left[:min(len(x), 8)], 2*(math.Abs(x[0])+math.Abs(x[len(x)-1]))) && stats.Constant(left, stats.MaxAbs(x)) {
		return cmp.Or(require.Variation(x, "its spectrum"),
			fault.Input("x", `is a straight line, so no variation is left once that is taken away: set detrend to "mean" for the line's own spectrum`))
	}
	for j, h := range e.ramp {
		left[j] *= h
		left[len(left)-1-j] *= h
	}
	return nil
}

// peaks returns the highest local maxima, highest first. An end counts, and so does the first of a level run.
func (e *estimator) peaks(power []float64) []Peak {
	top, least := make([]Peak, 0, min(e.Peaks, len(power))+1), 0.0
	for j, p := range power {
		if p <= least || j > 0 && p <= power[j-1] || j+1 < len(power) && p < power[j+1] {
			continue
		}
		place := len(top)
		for place > 0 && top[place-1].Power < p {
			place--
		}
		top = slices.Insert(top, place, Peak{e.frequencies[j], float64(e.length) / float64(j+1), p})
		if len(top) > e.Peaks {
			top, least = top[:e.Peaks], top[e.Peaks].Power
		}
	}
	return top
}
