package periodogram

import (
	"math"
	"math/cmplx"
	"testing"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
)

func job(params string, x []float64) enginetest.Job {
	return enginetest.Job{Analysis: Analysis, Inputs: engine.Inputs{"x": enginetest.Series(x)}, Params: params}
}

func estimated(t *testing.T, params string, x []float64) *Result {
	t.Helper()
	r, _ := enginetest.First[Result](t, job(params, x))
	return r
}

func noise(length int) []float64 { return enginetest.Noise(1, length, length) }

// A wave of amplitude A at a Fourier frequency has the power A² T / 8π.
func TestPeaksOfTwoWaves(t *testing.T) {
	x := make([]float64, 120)
	for t := range x {
		x[t] = 1e6 + 3*math.Cos(2*math.Pi*float64(t)/12) + 5*math.Sin(2*math.Pi*float64(t)/120)
	}
	peaks := estimated(t, `{"detrend": "mean", "peaks": 2}`, x).Peaks
	if len(peaks) != 2 || peaks[0].Period != 120 || peaks[1].Period != 12 {
		t.Fatalf("peaks = %v", peaks)
	}
	enginetest.Close(t, "power", []float64{peaks[0].Power, peaks[1].Power}, []float64{25 * 15 / math.Pi, 9 * 15 / math.Pi}, 1e-9)
	if none := estimated(t, `{"peaks": 0}`, x).Peaks; len(none) != 0 {
		t.Errorf("peaks = %v, want none", none)
	}
}

func TestFollowsItsDefinition(t *testing.T) {
	kernel := []float64{1. / 32, 4. / 32, 7. / 32, 8. / 32, 7. / 32, 4. / 32, 1. / 32} // spans 3 and 5
	for _, n := range []int{7, 8, 50, 101} {
		x, times, taper := noise(n), floats.Span(make([]float64, n), 0, float64(n-1)), array.Ones(n)
		intercept, slope := stat.LinearRegression(times, x, nil, false)
		for j := range n / 4 {
			taper[j] = (1 - math.Cos(math.Pi*(float64(j)+0.5)/float64(n/4))) / 2
			taper[n-1-j] = taper[j]
		}
		power, smoothed := make([]float64, n), make([]float64, n/2)
		for j := range power {
			var sum complex128
			for t, v := range x {
				sum += cmplx.Rect(taper[t]*(v-intercept-slope*times[t]), -2*math.Pi*float64(max(j, 1)*t)/float64(n))
			}
			power[j] = math.Pow(cmplx.Abs(sum), 2) / (2 * math.Pi * floats.Dot(taper, taper))
		}
		for j := range smoothed {
			for k, weight := range kernel {
				smoothed[j] += weight * power[(j+1+k-3+n)%n]
			}
		}
		r := estimated(t, `{"taper": 0.25, "spans": [3, 5]}`, x)
		enginetest.Close(t, "power", r.Power, power[1:n/2+1], 1e-12)
		enginetest.Close(t, "smoothed", r.Smoothed, smoothed, 1e-12)
	}
}

func TestLongSeriesFollowsItsDefinitionAcrossChunks(t *testing.T) {
	const n = 80_000
	x, times := noise(n), floats.Span(make([]float64, n), 0, n-1)
	floats.AddScaled(x, 1e-3, times)
	r := estimated(t, `{"spans": [3]}`, x)
	intercept, slope := stat.LinearRegression(times, x, nil, false)
	floats.AddConst(-intercept, x)
	floats.AddScaled(x, -slope, times)
	power, smoothed := make([]float64, n/2), make([]float64, n/2-2)
	for j, c := range fourier.NewFFT(n).Coefficients(nil, x)[1:] {
		power[j] = real(c*cmplx.Conj(c)) / (2 * math.Pi * n)
	}
	for j := range smoothed {
		smoothed[j] = (power[j] + 2*power[j+1] + power[j+2]) / 4
	}
	enginetest.Close(t, "power", r.Power, power, 1e-10)
	enginetest.Close(t, "smoothed", r.Smoothed[1:n/2-1], smoothed, 1e-10)
}

func TestIntervalsCoverWhiteNoise(t *testing.T) {
	r, covered := estimated(t, `{"spans": [41]}`, noise(100_000)), 0.0
	for j := range r.Lower {
		if density := 1 / (2 * math.Pi); r.Lower[j] <= density && density <= r.Upper[j] {
			covered += 1 / float64(len(r.Lower))
		}
	}
	if wantDF := 2 / (39.0/1600 + 2.0/6400); math.Abs(covered-0.95) > 0.02 || math.Abs(r.DF-wantDF) > 1e-10 {
		t.Errorf("coverage = %v, df = %v, want 0.95 and %v", covered, r.DF, wantDF)
	}
}

func TestRefusals(t *testing.T) {
	enginetest.Refused(t, job("", noise(3)), "at least 4")
	enginetest.Refused(t, job(`{"spans": [3, 4]}`, noise(20)), "params/spans/1", "odd")
	enginetest.Refused(t, job(`{"spans": [11, 11]}`, noise(20)), "params/spans", "21")
	enginetest.Refused(t, job("", []float64{2, 2, 2, 2}), "constant")
	enginetest.Refused(t, job("", []float64{0.1, 0.2, 0.3, 0.4}), "straight line")
	enginetest.Refused(t, job("", []float64{1, math.NaN(), 3, 2}), "unbroken stretch")
}
