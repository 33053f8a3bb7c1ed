package result

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/export"
	"github.com/loeve-fda/loeve/internal/format/wire"
	"github.com/loeve-fda/loeve/internal/spec"
	"github.com/loeve-fda/loeve/internal/tree"
)

const schemaText = `{"properties": {
	"mean": {"x-axes": ["grid"], "x-kind": "curves"},
	"fitted": {"x-axes": ["ids", "grid"], "x-kind": "curves"},
	"new_fitted": {"x-axes": ["new_ids", "grid"], "x-kind": "curves"},
	"scores": {"x-axes": ["ids", "component"], "x-kind": "series"},
	"forecast": {"x-axes": ["forecast_time", "grid"]},
	"kernels": {"x-axes": ["lags", "grid", "grid"]},
	"classes": {"x-axes": ["ids"]},
	"flags": {"x-axes": ["ids"]},
	"penalty": {"type": "number"},
	"candidates": {"items": {}},
	"variables": {"items": {"properties": {"fitted": {"x-axes": ["ids", "grid"], "x-kind": "curves"}}}},
	"series": {"items": {"properties": {
		"residuals": {"x-axes": ["time"], "x-kind": "series"},
		"ar": {"x-axes": ["lag"]},
		"errors": {"x-axes": ["origin", "lead"]},
		"candidates": {"items": {}}}}}}}`

func analysis(t *testing.T) *spec.Analysis {
	a := &spec.Analysis{Name: "sample", Result: new(openapi3.Schema)}
	if err := json.Unmarshal([]byte(schemaText), a.Result); err != nil {
		t.Fatal(err)
	}
	return a
}

// object makes a tree of alternating names and values.
func object(pairs ...any) (o tree.Object) {
	for pair := range slices.Chunk(pairs, 2) {
		o = append(o, tree.Field{Name: pair[0].(string), Value: tree.From(pair[1])})
	}
	return o
}

func rows(values ...[]float64) array.Matrix { return array.FromRows(values) }

var (
	ofCurves = object(
		"grid", []float64{0, 5}, "ids", []string{"2025-01-01", "2025-01-02"}, "labels", []string{"a", "b"}, "lags", []int{-1, 1},
		"mean", []float64{1, 2}, "fitted", rows([]float64{1, 2}, []float64{3, 4}), "scores", rows([]float64{1, 2, 3}, []float64{4, 5, 6}),
		"kernels", array.Stack{Count: 2, Rows: 2, Cols: 2, Data: []float64{1, 2, 3, 4, 5, 6, 7, 8}},
		"classes", []string{"b", "b"}, "flags", []bool{true, false}, "penalty", 0.5,
		"candidates", []tree.Object{object("method", "x", "order", []int{1, 0}, "size", nil), object("method", "y", "size", 3)},
		"variables", []tree.Object{object("axes", [][]float64{{0, 1}, {2, 3}}, "fitted", rows([]float64{1, 2, 3, 4}, []float64{5, 6, 7, 8}))},
		"omitted", []string{"new_fitted"},
	)
	ofSeries = object("series", []tree.Object{
		object("id", "bad", "error", object("status", 422)),
		object("id", "late", "time", []int{2, 3}, "period", 4, "residuals", []int{7, 8}, "ar", []int{1}, "errors", rows([]float64{1, 2}),
			"candidates", []tree.Object{object("aic", 1.5)}),
		object("id", "early", "time", []int{1, 2}, "period", 4, "residuals", []int{5, 6}, "ar", []int{2, 3}),
	})
)

// needed returns the fields that a store would read.
func needed(a *spec.Analysis, res tree.Object, field string) tree.Object {
	needs := Needs(a, field)
	return slices.DeleteFunc(slices.Clone(res), func(f tree.Field) bool { return !needs(f.Name) })
}

func asJSON(t *testing.T, d *dataset.Dataset) string {
	var text bytes.Buffer
	if err := wire.Write(t.Context(), &text, d.Wire()); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func asCSV(t *testing.T, table *export.Table) string {
	var text bytes.Buffer
	if err := export.CSV(t.Context(), &text, table); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestDatasets(t *testing.T) {
	const names = `"ids":["2025-01-01","2025-01-02"],"labels":["a","b"]}`
	const gathered = `{"kind":"series","time":[1,2,3],"period":4,"values":[[null,null,null],[null,7,8],[5,6,null]],"ids":["bad","late","early"]}`
	a, res := analysis(t), slices.Concat(ofCurves, ofSeries)
	for field, want := range map[string]string{
		"mean":               `{"kind":"curves","grid":[0,5],"values":[[1,2]]}`,
		"fitted":             `{"kind":"curves","grid":[0,5],"values":[[1,2],[3,4]],` + names,
		"fitted.1":           `{"kind":"curves","grid":[0,5],"values":[[3,4]]}`,
		"variables.0.fitted": `{"kind":"surfaces","axes":[[0,1],[2,3]],"values":[[1,2,3,4],[5,6,7,8]],` + names,
		"scores":             `{"kind":"series","time":["2025-01-01","2025-01-02"],"values":[[1,4],[2,5],[3,6]]}`,
		"series.1.residuals": `{"kind":"series","time":[2,3],"period":4,"values":[[7,8]]}`,
		"residuals":          gathered,
		"series.residuals":   gathered,
	} {
		if d, err := Dataset(a, needed(a, res, field), field); err != nil {
			t.Errorf("%s: %v", field, err)
		} else if got := asJSON(t, d); got != want {
			t.Errorf("%s is %s\nwant %s", field, got, want)
		}
	}
}

func TestForecastsGoByTheirDatesOrElseTheirLead(t *testing.T) {
	undated := object("grid", []float64{0, 5}, "forecast", rows([]float64{3, 4}))
	for want, res := range map[string]tree.Object{
		"lead_index,0,5 0,3,4":    undated,
		"time,0,5 2025-01-03,3,4": slices.Concat(undated, object("forecast_time", []string{"2025-01-03"})),
	} {
		if table, err := Table(analysis(t), res, "forecast"); err != nil {
			t.Error(err)
		} else if got := strings.Join(strings.Fields(asCSV(t, table)), " "); got != want {
			t.Errorf("the table is %q, want %q", got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	a := analysis(t)
	for field, word := range map[string]string{
		"":                   "one of fitted, mean, new_fitted, residuals, scores, variables.0.fitted",
		"penalty":            "one of fitted",
		"kernels":            "one of fitted",
		"score":              "scores",
		"new_fitted":         `"include": ["new_fitted"]`,
		"variables.1.fitted": "count from 0",
		"residuals":          "only for some",
		"mean.0":             "not an array",
	} {
		if _, err := Dataset(a, ofCurves, field); !fault.Is(err, fault.Invalid) || !strings.Contains(err.Error(), word) {
			t.Errorf("the input %q: %v, want %q", field, err, word)
		}
	}
	for field, word := range map[string]string{"penalty": "not an array", "nothing": "kernels", "": "kernels", "grid.x": "kernels"} {
		if _, err := Table(a, ofCurves, field); !fault.Is(err, fault.Invalid) || !strings.Contains(err.Error(), word) {
			t.Errorf("the table %q: %v, want %q", field, err, word)
		}
	}
}

func TestTables(t *testing.T) {
	a := analysis(t)
	for _, tc := range []struct {
		res    tree.Object
		tables [][2]string
	}{
		{ofCurves, [][2]string{
			{"mean", "grid,mean 0,1 5,2"},
			{"fitted", "id,label,0,5 2025-01-01,a,1,2 2025-01-02,b,3,4"},
			{"scores", "id,label,component_0,component_1,component_2 2025-01-01,a,1,2,3 2025-01-02,b,4,5,6"},
			{"kernels", "lags,grid,0,5 -1,0,1,2 -1,5,3,4 1,0,5,6 1,5,7,8"},
			{"classes", "id,classes 2025-01-01,b 2025-01-02,b"},
			{"flags", "id,label,flags 2025-01-01,a,1 2025-01-02,b,0"},
			{"candidates", "method,order.0,order.1,size x,1,0,NA y,NA,NA,3"},
			{"variables.0.fitted", "id,label,s,2,3 2025-01-01,a,0,1,2 2025-01-01,a,1,3,4 2025-01-02,b,0,5,6 2025-01-02,b,1,7,8"},
		}},
		{ofSeries, [][2]string{
			{"series", "id,error.status,period bad,422,NA late,NA,4 early,NA,4"},
			{"residuals", "time,bad,late,early 1,NA,NA,5 2,NA,7,6 3,NA,8,NA"},
			{"ar", "lag_index,bad,late,early 0,NA,1,2 1,NA,NA,3"},
			{"errors", "id,origin_index,lead_0,lead_1 bad,0,NA,NA late,0,1,2 early,0,NA,NA"},
			{"candidates", "series,aic late,1.5"},
		}},
	} {
		var fields []string
		for _, pair := range tc.tables {
			field, want := pair[0], strings.ReplaceAll(pair[1], " ", "\n")+"\n"
			fields = append(fields, field)
			if table, err := Table(a, needed(a, tc.res, field), field); err != nil {
				t.Errorf("%s: %v", field, err)
			} else if got := asCSV(t, table); got != want {
				t.Errorf("%s is\n%swant\n%s", field, got, want)
			}
		}
		if got := Tables(a, tc.res); !slices.Equal(got, fields) {
			t.Errorf("the tables are %v, want %v", got, fields)
		}
	}
}
