package plot

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/catalogue"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/fault"
)

func finished(t testing.TB, analysis string, x *dataset.Dataset, params string) Request {
	t.Helper()
	request, _ := run(t, enginetest.Job{Analysis: catalogue.Find(analysis), Inputs: engine.Inputs{"x": x}, Params: params})
	return request
}

func noise(rows, cols int) array.Matrix {
	values, random := array.New(rows, cols), rand.New(rand.NewPCG(1, 2))
	for i := range values.Data {
		values.Data[i] = random.NormFloat64()
	}
	return values
}

func noisyCurves(rows, cols int) *dataset.Dataset {
	return &dataset.Dataset{Kind: dataset.Curves, Grid: count(0, cols), Values: noise(rows, cols)}
}

func stamped(x *dataset.Dataset, layout string, at func(i int) time.Time) *dataset.Dataset {
	for i := range x.Values.Cols {
		x.Time.Stamps = append(x.Time.Stamps, at(i).Format(layout))
	}
	return x
}

func wantWords(t *testing.T, request Request, name string, wanted ...string) {
	t.Helper()
	text := words(t, request, name)
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%s lacks %q in %q", name, want, strings.Join(strings.Fields(text), " "))
		}
	}
}

func TestEveryAnalysisHasPlotsAndTheDocsListThem(t *testing.T) {
	docs, err := os.ReadFile("../../docs/plots.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, analysis := range catalogue.All {
		_, row, _ := strings.Cut(string(docs), "\n| `"+analysis.Name+"` |")
		row, _, _ = strings.Cut(row, "\n")
		if galleryOf(analysis.Name).plots == nil {
			t.Errorf("%s has no plots", analysis.Name)
		}
		for _, p := range galleryOf(analysis.Name).plots {
			if !strings.Contains(row, "`"+p.name+"`") {
				t.Errorf("the docs lack the plot %s of %s", p.name, analysis.Name)
			}
		}
	}
}

func TestNamesFollowTheResult(t *testing.T) {
	request := finished(t, "fpca", enginetest.Data(t, "growth-girls"), "")
	if got, want := Names("fpca", request.Result), []string{"components", "scree", "scores", "eigenfunctions", "fitted"}; !slices.Equal(got, want) {
		t.Errorf("names = %v, want %v", got, want)
	}
	if roles := Roles("fpca"); roles != nil {
		t.Errorf("fpca keeps the inputs %v", roles)
	}
}

func TestLabelsStayText(t *testing.T) {
	x := noisyCurves(8, 5)
	labels := []string{`</text><b a="1">&amp;`, `$\frac{a}{b$`, "bell\a\x1b[31m\uffff\u202e\xff", strings.Repeat("long ", 2000)}
	x.Labels = slices.Concat(labels, labels)
	request := finished(t, "describe", x, "")
	wantWords(t, request, "curves", labels[0], labels[1], "bell [31m", "…")
	drawAll(t, request)
}

func TestFaultsComeBeforeAnyOutput(t *testing.T) {
	x := enginetest.Series(array.Missing(50), noise(1, 50).Data)
	x.IDs = []string{"empty", "full"}
	request := finished(t, "unit_root", x, "")
	request.Name, request.Format, request.Series = "series", "svg", "full"
	wantWords(t, request, "series", "Unit root tests: full")
	if got := Names("unit_root", request.Result); len(got) != 1 {
		t.Errorf("after a first series that failed, names = %v", got)
	}
	for _, c := range []struct {
		series, pointer, detail string
		inputs                  engine.Inputs
		kind                    fault.Kind
	}{
		{"ful", "#/query/series", "full", request.Inputs, fault.Invalid},
		{"", "#/query/series", `"empty" failed`, request.Inputs, fault.Conflict},
		{"full", "#/path/name", "deleted", nil, fault.Conflict},
	} {
		var written bytes.Buffer
		request.Series, request.Inputs = c.series, c.inputs
		err := Draw(t.Context(), &written, request)
		if f, ok := errors.AsType[*fault.Error](err); !ok || f.Kind != c.kind || f.Pointer != c.pointer || !strings.Contains(f.Detail, c.detail) || written.Len() > 0 {
			t.Errorf("series %q: got %v after %d bytes", c.series, err, written.Len())
		}
	}
}

func TestRowsThatWereLeftOutAreNotDrawn(t *testing.T) {
	x := noisyCurves(12, 6)
	copy(x.Values.Row(2), []float64{1e6, math.NaN()})
	with := draw(t, finished(t, "cluster", x, `{"gaps": "drop", "clusters": 2, "seed": 1}`), "clusters", "svg")
	x = x.Pick([]int{0, 1, 3, 4, 5, 6, 7, 8, 9, 10, 11})
	if without := draw(t, finished(t, "cluster", x, `{"clusters": 2, "seed": 1}`), "clusters", "svg"); !bytes.Equal(with, without) {
		t.Error("a dropped curve changes the picture")
	}
}

func TestDatesAreDates(t *testing.T) {
	x := stamped(enginetest.Data(t, "series-airpassengers"), time.DateOnly, func(i int) time.Time { return time.Date(1949, time.Month(i+1), 1, 0, 0, 0, 0, time.UTC) })
	request := finished(t, "arima", x, `{"order": [0, 1, 1], "seasonal_order": [0, 1, 1], "horizon": 24}`)
	wantWords(t, request, "forecast", "1952", "1962", "ARIMA(0,1,1)(0,1,1)[12]")
	drawAll(t, request)
}

func TestManyCurvesAreThinnedButKeepTheirExtremes(t *testing.T) {
	x := noisyCurves(10_000, 20)
	x.Values.Set(4321, 7, 1000)
	x.Values.Set(1234, 7, -1000)
	request := finished(t, "describe", x, "")
	wantWords(t, request, "curves", "of 10,000 curves", "\n1000\n", "\n−1000\n")
	if size := len(draw(t, request, "curves", "svg")); size > 100_000 {
		t.Errorf("the SVG has %d bytes", size)
	}
}

func TestManyPointsAreThinnedButKeepTheirStragglers(t *testing.T) {
	points := noise(2, 100_000)
	points.Set(0, 777, 50)
	rows := withStragglers(points.Row(0), points.Row(1), spread(points.Cols, mostDots))
	if !slices.Contains(rows, 777) || len(rows) > 2*mostDots {
		t.Errorf("%d points are kept, and the straggler is at %d", len(rows), slices.Index(rows, 777))
	}
}

func TestDegenerateDataDraw(t *testing.T) {
	constant := slices.Repeat([]float64{5}, 30)
	for name, x := range map[string]*dataset.Dataset{
		"describe":    enginetest.Curves([]float64{0, 1}, []float64{5, 5}, []float64{5, 5}),
		"outliers":    enginetest.Curves(count(0, 30), constant, constant, constant, constant, constant),
		"anomalies":   enginetest.Series(constant),
		"backtest":    enginetest.Series(constant),
		"changepoint": enginetest.Series(slices.Concat(noise(1, 30).Data, array.Missing(5), constant)),
	} {
		t.Run(name, func(t *testing.T) {
			params := map[string]string{"backtest": `{"forecaster": {"analysis": "naive"}, "horizon": 1, "gap": 2}`}[name]
			drawAll(t, finished(t, name, x, params))
		})
	}
}

func TestStepsThatTheTestOfTheWholeMissedAreDrawnWithoutIt(t *testing.T) {
	for length, noted := range map[int]bool{150: true, 30: false} {
		x := noise(1, 300).Data
		for i := range x {
			x[i] += 6 * float64(i/length%2)
		}
		picture := draw(t, finished(t, "changepoint", enginetest.Series(x), `{"seed": 1}`), "cusum", "svg")
		if strings.Contains(string(picture), "Constant mean") != noted {
			t.Errorf("levels of %d values: the test is noted: %v", length, !noted)
		}
	}
}

func TestAnomaliesScaledByPhaseKeepTheirValuesWithoutTheInput(t *testing.T) {
	x := noise(1, 480).Data
	for i := range x {
		x[i] *= 1 + 9*float64(i%24/12)
	}
	x[5] = 100
	request := finished(t, "anomalies", enginetest.Series(x), `{"period": 24}`)
	want := words(t, request, "anomalies")
	request.Inputs = nil
	if got := words(t, request, "anomalies"); got != want {
		t.Errorf("the axes read %v, want %v", got, want)
	}
}

func BenchmarkDraw(b *testing.B) {
	long := &dataset.Dataset{Kind: dataset.Series, Values: noise(1, 1_000_000), Period: 24}
	stamped(long, time.RFC3339, func(i int) time.Time { return time.Unix(int64(1e9+60*i), 0).UTC() })
	curves := noisyCurves(10_000, 365)
	for _, job := range []struct {
		analysis, params string
		x                *dataset.Dataset
	}{
		{"describe", "", curves}, {"fpca", `{"components": 3}`, curves}, {"decompose", `{"method": "classical"}`, long}, {"periodogram", "", long},
	} {
		request := finished(b, job.analysis, job.x, job.params)
		for _, name := range Names(job.analysis, request.Result) {
			for _, format := range []string{"svg", "png"} {
				b.Run(fmt.Sprintf("%s/%s.%s", job.analysis, name, format), func(b *testing.B) {
					for b.Loop() {
						b.ReportMetric(float64(len(draw(b, request, name, format)))/1000, "kB")
					}
				})
			}
		}
	}
}
