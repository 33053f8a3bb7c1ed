package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
)

var gap = math.NaN()

func curves(ids string, rows ...[]float64) *dataset.Dataset {
	d := &dataset.Dataset{Kind: dataset.Curves, Grid: []float64{0, 1, 4, 5}[:len(rows[0])], Values: array.FromRows(rows)}
	if ids != "" {
		d.IDs = strings.Fields(ids)
	}
	return d
}

func series(ids string, rows ...[]float64) *dataset.Dataset {
	d := curves(ids, rows...)
	d.Kind, d.Grid = dataset.Series, nil
	return d
}

// flatRows returns curves of two points, each at its own level.
func flatRows(levels ...float64) (rows [][]float64) {
	for _, level := range levels {
		rows = append(rows, []float64{level, level})
	}
	return rows
}

// prepared describes what an analysis would be given: its inputs and warnings, or the refusal.
func prepared(t *testing.T, in Inputs, params string, timeOrder bool) string {
	t.Helper()
	kinds := []dataset.Kind{dataset.Curves, dataset.Series, dataset.SparseCurves}
	var seen strings.Builder
	analysis := Define(Definition[struct{}, struct{}]{
		Roles: []Role{
			{Name: "x", Kinds: kinds, Complete: true, TimeOrder: timeOrder},
			{Name: "y", Kinds: kinds, Complete: true, PairsWith: "x"},
			{Name: "new_x", Kinds: kinds, Like: "x"},
		},
		Memory: func(Shapes, struct{}) float64 { return 0 },
		Run: func(_ context.Context, in Inputs, _ struct{}) (none struct{}, _ error) {
			for _, role := range []string{"x", "y", "new_x"} {
				if d := in[role]; d != nil {
					fmt.Fprint(&seen, role, d.IDs, d.Points.T, append(d.Values.Data, d.Points.Y...), " ")
				}
			}
			return none, nil
		},
	})
	request := Request{Inputs: in, Params: json.RawMessage("{" + params + "}"), Shapes: map[string]dataset.Shape{}}
	for role, d := range in {
		request.Shapes[role] = d.Shape()
	}
	before := fmt.Sprint(in["x"], in["y"], in["new_x"])
	var outcome Outcome
	_, err := analysis.Plan(request)
	if err == nil {
		outcome, err = analysis.Run(t.Context(), request)
	}
	if after := fmt.Sprint(in["x"], in["y"], in["new_x"]); after != before {
		t.Errorf("the inputs changed from %s to %s", before, after)
	}
	return strings.ReplaceAll(fmt.Sprint(seen.String(), outcome.Warnings, err), " [] ", " ")
}

func TestPreparation(t *testing.T) {
	moved := curves("", flatRows(1)...)
	moved.Grid = []float64{0, 2}
	visits := &dataset.Dataset{Kind: dataset.SparseCurves, IDs: []string{"007", "7"}}
	visits.Points.Append([]float64{6, 2, 2, 9}, []float64{70, 50, 54, gap})
	visits.Points.Append([]float64{1}, []float64{gap})
	holed := curves("", []float64{1, 1}, []float64{2, gap}, []float64{3, 3})

	scores := series("v", []float64{7, 8})
	scores.ColumnIDs = []string{"b", "a"}
	dated := func(period int, dates string) *dataset.Dataset {
		d := series("", []float64{1, 2, 3, 4})
		d.Period, d.Time.Stamps = period, strings.Fields(dates)
		return d
	}
	const months, skipping = "2024-01 2024-02 2024-03 2024-04", "2024-01 2024-02 2024-03 2024-05"

	for name, c := range map[string]struct {
		in        Inputs
		params    string
		timeOrder bool
		want      []string
	}{
		"gaps follow the grid's spacing": {in: Inputs{"x": curves("", []float64{0, gap, 8, gap})}, want: []string{"[0 2 8 8]", "filled 2 missing values in 1 curve"}},
		"a lost curve is left out by name": {in: Inputs{"x": curves("a b c d e", flatRows(1, gap, 3, 4, 5)...)},
			want: []string{"x[a c d e] [1 1 3 3 4 4 5 5]", `missing: "b"`}},
		"in time order it is filled":   {in: Inputs{"x": curves("", flatRows(1, gap, 5, 4, 5)...)}, timeOrder: true, want: []string{"[1 1 3 3 5 5 4 4 5 5]", "row 1"}},
		"from its own phase":           {in: Inputs{"x": curves("", flatRows(1, 20, gap, 40, 5)...)}, timeOrder: true, params: `"period": 2`, want: []string{"[1 1 20 20 3 3 40"}},
		"too many are lost":            {in: Inputs{"x": curves("", flatRows(1, gap, 3, 4)...)}, want: []string{"#/inputs/x: has 1 of 4 curves"}},
		"refuse":                       {in: Inputs{"x": holed}, params: `"gaps": "refuse"`, want: []string{"#/inputs/x: has missing values (null) in row 1"}},
		"no drop in time order":        {in: Inputs{"x": holed}, params: `"gaps": "drop"`, timeOrder: true, want: []string{"#/params/gaps"}},
		"drop takes partners along":    {in: Inputs{"x": holed, "y": series("v", []float64{7, 8, 9})}, params: `"gaps": "drop"`, want: []string{"x[0 2] [1 1 3 3] y[v] [7 9]"}},
		"a partner's gap drops both":   {in: Inputs{"x": curves("", flatRows(4, 5, 6)...), "y": holed}, params: `"gaps": "drop"`, want: []string{"x[0 2] [4 4 6 6] y[0 2] [1 1 3 3]"}},
		"scalars have no gaps":         {in: Inputs{"x": holed, "y": series("v", []float64{7, gap, 9})}, want: []string{`#/inputs/y: has missing values (null) in "v"`}},
		"pairs go by id":               {in: Inputs{"x": curves("10 2", flatRows(1, 2)...), "y": curves("2 10", flatRows(3, 4)...)}, want: []string{"y[10 2] [4 4 3 3]"}},
		"or else by position":          {in: Inputs{"x": curves("a b", flatRows(1, 2)...), "y": curves("c d", flatRows(3, 4)...)}, want: []string{"y[c d] [3 3 4 4]", "paired_by_position"}},
		"but not half by each":         {in: Inputs{"x": curves("a b", flatRows(1, 2)...), "y": curves("a d", flatRows(3, 4)...)}, want: []string{`without a partner: "b", "d"`}},
		"unequal counts":               {in: Inputs{"x": holed, "y": series("", []float64{7, 8})}, want: []string{"#/inputs/y: has 2 observations, but x has 3"}},
		"new curves need the grid":     {in: Inputs{"x": holed, "new_x": moved}, want: []string{"#/inputs/new_x: is not on the grid of x"}},
		"variables go by id":           {in: Inputs{"x": series("a b", flatRows(1, 2)...), "new_x": series("b a", flatRows(3, 4)...)}, want: []string{"new_x[a b] [4 4 3 3]"}},
		"an unknown variable":          {in: Inputs{"x": series("a b", flatRows(1, 2)...), "new_x": series("b c", flatRows(3, 4)...)}, want: []string{`that x lacks: "c"`}},
		"scores follow their curves":   {in: Inputs{"x": curves("a b", flatRows(1, 2)...), "y": scores}, want: []string{"y[v] [8 7]"}},
		"a skip would shift seasons":   {in: Inputs{"x": dated(2, skipping)}, want: []string{"#/inputs/x/time: skips from 2024-03 to 2024-05"}},
		"without seasons it is told":   {in: Inputs{"x": dated(0, skipping)}, want: []string{"[1 2 3 4]", "uneven_times"}},
		"partners have the same dates": {in: Inputs{"x": dated(0, months), "y": dated(0, "2024-02 2024-03 2024-04 2024-05")}, want: []string{"#/inputs/y/time: has 2024-02 where x has 2024-01"}},
		"messy visits":                 {in: Inputs{"x": visits}, want: []string{"x[007] [2 2 6] [50 54 70]", "1 tied time", "2 empty", `no value: "7"`}},
		"values that would underflow":  {in: Inputs{"x": curves("", flatRows(0, 1e-200)...)}, want: []string{"1e-200"}},
		"or those of one series":       {in: Inputs{"x": series("a b", flatRows(1, 1e-200)...)}, want: []string{`in "b"`, "underflow"}},
		"values that would overflow":   {in: Inputs{"x": curves("", flatRows(1, 1e200)...)}, want: []string{"1e+200"}},
	} {
		t.Run(name, func(t *testing.T) {
			got := prepared(t, c.in, c.params, c.timeOrder)
			for _, want := range c.want {
				if !strings.Contains(got, want) {
					t.Errorf("got %s\nwant %s in it", got, want)
				}
			}
		})
	}
}
