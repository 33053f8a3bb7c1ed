package kalman

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/tree"
)

func job(transition, observation, process, noise, more string, x ...[]float64) enginetest.Job {
	const format = `{"transition": %s, "observation": %s, "process_covariance": %s, "observation_covariance": %s%s}`
	return enginetest.Job{Analysis: Analysis, Inputs: engine.Inputs{"x": enginetest.Series(x...)}, Params: fmt.Sprintf(format, transition, observation, process, noise, more)}
}

const one, zero, identity, zeros = "[[1]]", "[[0]]", "[[1, 0], [0, 1]]", "[[0, 0], [0, 0]]"

var nan = math.NaN()

// A fixed state seen through changing rows is a regression, whatever the units of its columns.
func TestChangingObservationIsLeastSquares(t *testing.T) {
	for _, u := range []float64{1, 1e-8, 1e8} {
		rows := fmt.Sprintf("[[[1, 0]], [[1, %g]], [[1, %g]], [[1, %g]]]", u, 2*u, 3*u)
		r, _ := enginetest.Run[Result](t, job(identity, rows, zeros, one, "", []float64{1, 2, 6}))
		enginetest.Close(t, "coefficients", []float64{r.Smoothed.Mean.At(0, 0), u * r.Smoothed.Mean.At(1, 0)}, []float64{0.5, 2.5}, 1e-12)
		enginetest.Close(t, "variances", []float64{r.Smoothed.Covariance.Data[0], u * u * r.Smoothed.Covariance.Data[3]}, []float64{5.0 / 6, 0.5}, 1e-12)
		deviance := math.Log(2*math.Pi) + math.Log(6*u*u) + 1.5 // with the determinant of X'X and the residual squares
		enginetest.Close(t, "log-likelihood", []float64{r.LogLikelihood}, []float64{-deviance / 2}, 1e-12)
		enginetest.Close(t, "innovations", r.Innovations.Data, []float64{nan, nan, 3}, 1e-12)
		enginetest.Close(t, "forecast", slices.Concat(r.Forecast.Data, r.StandardError.Data), []float64{8, math.Sqrt(10.0 / 3)}, 1e-12)
	}
}

// A constant under a vague start is the mean of the values, with the noise's variance over their number.
func TestVagueStartKeepsItsDigits(t *testing.T) {
	for _, start := range []string{"1e4", "1e7", "1e20"} {
		r, _ := enginetest.Run[Result](t, job(one, one, zero, "[[1e-6]]", `, "initial_covariance": [[`+start+`]]`, []float64{5.001, 5.002, 5.006, 5.003}))
		enginetest.Close(t, "means", r.Smoothed.Mean.Data, slices.Repeat([]float64{5.003}, 4), 1e-9)
		for at, variance := range r.Smoothed.Covariance.Data {
			enginetest.Close(t, "variances", []float64{4e6 * variance, 1e6 * float64(at+1) * r.Filtered.Covariance.Data[at]}, []float64{1, 1}, 1e-9)
		}
	}
}

func TestGapsBeforeADiffuseStartChangeNothing(t *testing.T) {
	const gaps, trend, seen = 1000, "[[1, 1], [0, 1]]", "[[1, 0]]"
	x := []float64{1, 3, 2, 5, 7, 6}
	want, _ := enginetest.Run[Result](t, job(trend, seen, identity, one, "", x))
	got, _ := enginetest.Run[Result](t, job(trend, seen, identity, one, "", append(slices.Repeat([]float64{nan}, gaps), x...)))
	enginetest.Close(t, "means", got.Smoothed.Mean.Row(0)[gaps:], want.Smoothed.Mean.Row(0), 1e-9)
	enginetest.Close(t, "covariances", got.Smoothed.Covariance.Data[4*gaps:], want.Smoothed.Covariance.Data, 1e-9)
}

// yearly returns a job for a diffuse trend with harmonics on daily values.
func yearly(harmonics, days int) enginetest.Job {
	k := 2 + 2*harmonics
	transition, process := array.New(k, k), array.New(k, k)
	transition.Data[0], transition.Data[1], transition.Data[k+1], process.Data[0], process.Data[k+1] = 1, 1, 1, 1e-2, 1e-6
	for i := 2; i < k; i += 2 {
		sin, cos := math.Sincos(math.Pi * float64(i) / 365.25)
		copy(transition.Row(i)[i:], []float64{cos, sin})
		copy(transition.Row(i + 1)[i:], []float64{-sin, cos})
		process.Row(i)[i], process.Row(i + 1)[i+1] = 1e-4, 1e-4
	}
	text := func(m array.Matrix) string {
		return strings.ReplaceAll(fmt.Sprint(slices.Collect(slices.Chunk(m.Data, m.Cols))), " ", ",")
	}
	x := make([]float64, days)
	for i := range x {
		x[i] = 100 + float64(i*i%101)/25
	}
	return job(text(transition), "[[1, 0"+strings.Repeat(", 1, 0", harmonics)+"]]", text(process), one, "", x)
}

func TestStatesThatTheWholeSeriesBarelyTellsApartAreRefused(t *testing.T) {
	for _, size := range [][2]int{{3, 8}, {4, 30}, {6, 60}, {10, 120}} {
		enginetest.Refused(t, yearly(size[0], size[1]), "barely tells apart")
	}
	if _, done := enginetest.Run[Result](t, yearly(6, 75)); !done.Warned("digits_lost") {
		t.Error("two digits are left, and there is no warning")
	}
}

// The answers are those of the textbook filter and smoother in 420-digit arithmetic, from a variance of 10¹³⁰.
func TestDiffuseTrendWithYearlyHarmonics(t *testing.T) {
	r, done := enginetest.Run[Result](t, yearly(3, 400))
	for _, c := range []struct {
		states         States
		at             int
		mean, variance float64
	}{
		{r.Filtered, 7, 469.4633989524942, 4.844150101919776e22},
		{r.Filtered, 20, 129752913.04055579, 1.061506159318699e16},
		{r.Filtered, 150, 799.5521717738231, 56792.72502725235},
		{r.Smoothed, 0, 100.71343519402458, 0.6995807731743119},
		{r.Smoothed, 200, 101.86762568322435, 0.4262241245103825},
	} {
		enginetest.Close(t, fmt.Sprint("level at ", c.at), []float64{c.states.Mean.At(0, c.at) / c.mean, c.states.Covariance.Data[64*c.at] / c.variance}, []float64{1, 1}, 1e-7)
	}
	enginetest.Close(t, "log-likelihood", []float64{r.LogLikelihood}, []float64{-664.1193026213973}, 1e-10)
	if !math.IsNaN(r.Filtered.Mean.At(0, 6)) || !math.IsNaN(r.Innovations.Data[7]) || !(math.Abs(r.Innovations.Data[8]) < 1e-9) || done.Warned("digits_lost") {
		t.Errorf("the first levels are %v and innovations %v; warned: %v", r.Filtered.Mean.Row(0)[:9], r.Innovations.Data[:9], done.Warned("digits_lost"))
	}
}

func TestControlsMoveTheStateFromPositionOne(t *testing.T) {
	j := job(one, one, zero, one, `, "control": [[2]], "initial_mean": [1], "initial_covariance": [[0]]`, []float64{nan, 0})
	j.Inputs["controls"] = enginetest.Series([]float64{100, 1, 3})
	r, _ := enginetest.Run[Result](t, j)
	enginetest.Close(t, "states", slices.Concat(r.Filtered.Mean.Data, r.ForecastState.Mean.Data), []float64{1, 3, 9}, 0)
}

func TestSensorsWithTheSameNoiseCountOnce(t *testing.T) {
	x := []float64{1, 3, 2, 5}
	want, _ := enginetest.Run[Result](t, job(one, one, one, one, "", x))
	got, _ := enginetest.Run[Result](t, job(one, "[[1], [1]]", one, "[[1, 1], [1, 1]]", "", x, x))
	enginetest.Close(t, "smoothed", append(got.Smoothed.Mean.Data, got.LogLikelihood), append(want.Smoothed.Mean.Data, want.LogLikelihood), 1e-14)
}

func TestLongSeriesOmitsCovariances(t *testing.T) {
	j := job(identity, identity, identity, identity, "", make([]float64, 250_001), make([]float64, 250_001))
	request, _, err := j.Plan(t)
	if err != nil {
		t.Fatal(err)
	}
	outcome, err := Analysis.Run(t.Context(), request)
	var r Result
	if _, omitted := outcome.Result.Get("omitted"); err != nil || tree.Into(outcome.Result, &r) != nil || !omitted {
		t.Fatalf("omitted: %v, error: %v", omitted, err)
	}
	if r.Smoothed.Covariance.Count != 0 || r.ForecastState.Covariance.Count != 10 {
		t.Errorf("there are %d smoothed and %d forecast covariances", r.Smoothed.Covariance.Count, r.ForecastState.Covariance.Count)
	}
}

func TestRefusals(t *testing.T) {
	x := []float64{1, 3, 2}
	enginetest.Refused(t, job(identity, one, identity, one, "", x), "observation", "1 x 2")
	enginetest.Refused(t, job("[[1, 0], [1]]", one, one, one, "", x), "transition", "different sizes")
	enginetest.Refused(t, job(identity, "[[1, 0]]", "[[1, 2], [2, 1]]", one, "", x), "process_covariance", "negative eigenvalue")
	enginetest.Refused(t, job(identity, "[[1, 0]]", "[[0, 1], [1, 1]]", one, "", x), "process_covariance", "negative eigenvalue")
	enginetest.Refused(t, job(identity, "[[1, 0]]", "[[1, 0], [0.5, 1]]", one, "", x), "symmetric")
	enginetest.Refused(t, job(one, one, one, "[[[1]], [[1]], [[-1]]]", "", x), "observation_covariance/2")
	enginetest.Refused(t, job("[[[1]], [[1]]]", one, one, one, "", x), "transition", "need 3")
	enginetest.Refused(t, job(identity, "[[1, 1]]", identity, one, "", x), "diffuse", "never fix")
	enginetest.Refused(t, job(one, one, one, one, `, "diffuse": [1]`, x), "diffuse/0")
	enginetest.Refused(t, job(one, one, one, one, `, "control": [[1]]`, x), "controls")
	enginetest.Refused(t, job(one, one, zero, zero, "", x), "position 1")
	enginetest.Refused(t, job("[[10]]", one, one, one, `, "horizon": 400`, x), "overflow")
}
