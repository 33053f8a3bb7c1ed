//go:build simulation && unix

package catalogue

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
)

type size struct{ rows, columns int }

// Each list has a usual size, then a tall and a wide one.
var (
	curveSizes  = []size{{300, 100}, {10000, 100}, {100, 4000}, {1000, 600}}
	modestSizes = []size{{300, 48}, {4000, 48}, {100, 800}}
	seriesSizes = []size{{1, 1000}, {1000, 300}, {1, 5000000}}
	modelSizes  = []size{{1, 300}, {60, 120}, {1, 30000}}
)

// workload is one method of an analysis. Roles lists role:form, where the form defaults to curves.
// In params, ROWS and COLUMNS stand for the size.
type workload struct {
	analysis, roles, params string
	sizes                   []size
}

var workloads = []workload{
	{"describe", "x", `{}`, curveSizes},
	{"describe", "x:gappy y", `{}`, curveSizes},
	{"smooth", "x", `{}`, curveSizes},
	{"smooth", "x:gappy", `{}`, modestSizes},
	{"smooth", "x", `{"basis":{"type":"fourier","size":41},"penalty":1e-6}`, curveSizes},
	{"smooth", "x:sparse", `{}`, []size{{300, 10}, {10000, 10}, {20, 5000}}},
	{"smooth", "x:surfaces", `{}`, []size{{20, 400}, {1000, 400}, {3, 40000}}},
	{"fpca", "x", `{}`, curveSizes},
	{"fpca", "x new_x", `{"components":3}`, curveSizes},
	{"fpca", "x x2", `{}`, modestSizes},
	{"fpca", "x", `{"method":"basis"}`, curveSizes},
	{"fpca", "x", `{"method":"penalized"}`, curveSizes},
	{"fpca", "x:sparse", `{}`, []size{{300, 8}, {10000, 8}, {100, 300}}},
	{"fpca", "x:gappy", `{}`, modestSizes},
	{"regression", "x y:scalar", `{}`, curveSizes},
	{"regression", "x y:binary", `{"family":"binomial"}`, modestSizes},
	{"regression", "x y:scalar", `{"method":"ridge"}`, curveSizes},
	{"regression", "x y:scalar", `{"method":"penalized"}`, curveSizes},
	{"regression", "x y new_x", `{}`, curveSizes},
	{"regression", "x y", `{"method":"ridge"}`, modestSizes},
	{"regression", "x y", `{"model":"concurrent","method":"penalized"}`, curveSizes},
	{"regression", "x:scalar y", `{}`, curveSizes},
	{"correlation", "x y", `{}`, curveSizes},
	{"correlation", "x y", `{"method":"singular"}`, curveSizes},
	{"correlation", "x y", `{"method":"dynamical"}`, curveSizes},
	{"simulate", "", `{"count":ROWS,"grid":COLUMNS}`, curveSizes},
	{"simulate", "", `{"process":"karhunen_loeve","eigenvalues":[3,2,1],"count":ROWS,"grid":COLUMNS}`, curveSizes},
	{"simulate", "", `{"process":"arima","ar":[0.5],"count":ROWS,"length":COLUMNS}`, seriesSizes},
	{"outliers", "x", `{}`, curveSizes},
	{"outliers", "x", `{"by_label":true,"derivative":1,"method":"fraiman_muniz"}`, curveSizes},
	{"classify", "x:classes new_x", `{}`, curveSizes},
	{"classify", "x", `{"method":"lda"}`, modestSizes},
	{"classify", "x new_x", `{"method":"knn","derivative":0}`, modestSizes},
	{"cluster", "x", `{}`, curveSizes},
	{"cluster", "x", `{"clusters":3}`, curveSizes},
	{"compare", "x:classes", `{"permutations":499}`, curveSizes},
	{"register", "x", `{}`, []size{{30, 100}, {500, 50}, {10, 3000}}},
	{"register", "x", `{"method":"shift"}`, modestSizes},
	{"autocovariance", "x", `{}`, curveSizes},
	{"autocovariance", "x y", `{}`, modestSizes},
	{"spectrum", "x", `{}`, modestSizes},
	{"spectrum", "x y", `{"bandwidth":10,"kernel_frequencies":[1]}`, modestSizes},
	{"dynamic_fpca", "x", `{}`, modestSizes},
	{"dynamic_fpca", "x", `{"components":2,"bandwidth":10}`, modestSizes},
	{"filter", "x", `{"weights":[1,-1],"lags":[0,1]}`, curveSizes},
	{"lagged_regression", "x y", `{}`, modestSizes},
	{"lagged_regression", "x y", `{"method":"frequency"}`, modestSizes},
	{"lagged_regression", "x y new_x", `{"lags":3}`, modestSizes},
	{"lagged_regression", "x y new_x", `{"lags":3,"method":"frequency","bandwidth":10}`, modestSizes},
	{"forecast_curves", "x", `{}`, modestSizes},
	{"forecast_curves", "x new_x", `{"method":"far","horizon":5,"period":7}`, modestSizes},
	{"forecast_curves", "x", `{"method":"var","band":"simultaneous"}`, modestSizes},
	{"forecast_curves", "x", `{"method":"arima","components":2}`, modestSizes},
	{"forecast_curves", "x", `{"method":"naive"}`, curveSizes},
	{"stationarity", "x", `{}`, curveSizes},
	{"changepoint", "x", `{}`, curveSizes},
	{"changepoint", "x:series", `{}`, seriesSizes},
	{"acf", "x:series", `{}`, seriesSizes},
	{"unit_root", "x:series", `{}`, seriesSizes},
	{"periodogram", "x:series", `{"spans":[5]}`, append(seriesSizes, size{1, 2000003})},
	{"decompose", "x:series", `{"robust":true}`, seriesSizes},
	{"decompose", "x:series", `{"method":"classical"}`, seriesSizes},
	{"decompose", "x:series", `{"method":"regression"}`, seriesSizes},
	{"anomalies", "x:series", `{}`, seriesSizes},
	{"arima", "x:series", `{}`, modelSizes},
	{"arima", "x:series", `{"order":[1,1,1],"seasonal_order":[0,1,1]}`, append(modelSizes, size{1, 500000})},
	{"arima", "x:gappy-series covariates:variables", `{"order":[1,1,1],"seasonal_order":[0,1,1]}`, modelSizes},
	{"structural", "x:gappy-series covariates:variables", `{}`, modelSizes},
	{"structural", "x:series", `{}`, modelSizes},
	{"kalman", "x:series", `{"transition":[[1,1],[0,1]],"observation":[[1,0]],"process_covariance":[[1,0],[0,1]],"observation_covariance":[[1]]}`, []size{{1, 1000}, {1, 500000}}},
	{"particle_filter", "x:series", `{"model":"stochastic_volatility","persistence":0.9,"state_sd":0.3}`, []size{{1, 3}, {10, 100}, {1, 5000}}},
	{"backtest", "x:series", `{"forecaster":{"analysis":"naive"},"horizon":6}`, seriesSizes},
	{"backtest", "x:series", `{"forecaster":{"analysis":"arima","params":{"order":[1,0,0]}},"step":20}`, []size{{1, 300}, {30, 200}, {1, 5000}}},
	{"backtest", "x", `{"forecaster":{"analysis":"forecast_curves"},"step":50}`, []size{{300, 24}, {1000, 24}, {200, 400}}},
}

// sizedByData lists workloads whose estimates allow for data worse than any here.
var sizedByData = []string{
	"backtest x",        // the longest lags, at every origin at once
	"compare x:classes", // the most groups, since a shape does not count its labels
	"fpca x:sparse",     // a covariance that needs the narrowest bandwidth
}

func TestEveryAnalysisHasAWorkload(t *testing.T) {
	for _, a := range All {
		if !slices.ContainsFunc(workloads, func(w workload) bool { return w.analysis == a.Name }) {
			t.Errorf("%s has no workload, so its estimate of memory is not measured", a.Name)
		}
	}
}

// job returns the workload on smooth data or on white noise, which needs the most components.
func (w workload) job(s size, noise bool) enginetest.Job {
	rng, inputs := seeded(1), engine.Inputs{}
	for entry := range strings.FieldsSeq(w.roles) {
		role, form, _ := strings.Cut(entry, ":")
		inputs[role] = largeInput(rng, form, s)
		if values := valuesOf(inputs[role]); noise && form != "binary" {
			for i := range values {
				values[i] += 30 * rng.NormFloat64()
			}
		}
	}
	params := strings.NewReplacer("ROWS", fmt.Sprint(s.rows), "COLUMNS", fmt.Sprint(s.columns)).Replace(w.params)
	return enginetest.Job{Analysis: Find(w.analysis), Inputs: inputs, Params: params}
}

func largeInput(rng *rand.Rand, form string, s size) *dataset.Dataset {
	switch form {
	case "series":
		d := sample(rng, dataset.Series, s.rows, s.columns)
		d.Period = 12
		return d
	case "gappy-series":
		d := largeInput(rng, "series", s)
		for range 20 {
			d.Values.Data[rng.IntN(len(d.Values.Data))] = math.NaN()
		}
		return d
	case "variables":
		return sample(rng, dataset.Series, 5, s.columns)
	case "classes":
		d := sample(rng, dataset.Curves, s.rows, s.columns)
		for i := range d.Labels {
			d.Labels[i] = strconv.Itoa(i % 20)
		}
		return d
	case "scalar", "binary":
		d := sample(rng, dataset.Series, 1, s.rows)
		for i := 0; i < s.rows && form == "binary"; i++ {
			d.Values.Data[i] = float64(rng.IntN(2))
		}
		return d
	case "sparse":
		return sample(rng, dataset.SparseCurves, s.rows, s.columns)
	case "surfaces":
		return sample(rng, dataset.Surfaces, s.rows, s.columns)
	}
	d := sample(rng, dataset.Curves, s.rows, s.columns)
	for i := 0; i < s.rows && form == "gappy"; i++ {
		d.Values.Set(i, rng.IntN(s.columns), math.NaN())
	}
	return d
}
