package catalogue

import (
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/fault"
)

// Rounding moves the end of a search by about its square root, and the results with it.
const tolerance = 1e-5

// A change of unit multiplies each field by a power of the factor, a change of origin moves it or
// leaves it, and rows in reverse order reverse it or leave it. Which of these is inferred.
func TestResultsFollowTheirInputs(t *testing.T) {
	for i, s := range subjects(t) {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			s, want := withoutUnits(t, s)
			for j, factor := range []float64{1e-8, 1e8} {
				if !thorough && j != i%2 {
					continue
				}
				alteration{"unit", scaleValues(s, factor), byPower(factor)}.check(t, want)
				if hasGrid(s) {
					alteration{"grid unit", moveGrids(s, 1/factor, 0), byPower(factor)}.check(t, want)
					checkGridOrigin(t, s, []float64{2460000, 1.7e9}[j])
				}
			}
			offset := 1000 * s.inputs["x"].Shape().Largest
			alteration{"origin", shiftValues(s, offset), byOffset(offset)}.check(t, want)
			if reversed, ok := reverseRows(s); ok {
				alteration{"order", reversed, byReversal}.check(t, want)
			}
		})
	}
}

// alteration is a subject with its inputs altered, and what that may do to a field.
type alteration struct {
	name    string
	subject subject
	undo    func(got, want field) [][]float64 // the readings of got that might equal want
}

func (c alteration) check(t *testing.T, want []field) {
	t.Helper()
	exempt := exemptions(c.subject, c.name)
	if slices.Contains(exempt, "*") {
		return
	}
	done, err := c.subject.run(t.Context(), t)
	if err != nil {
		t.Errorf("%s: %v", c.name, err)
		return
	}
	got := map[string]field{}
	for _, f := range fieldsOf(done.Result, nil) {
		got[f.path] = f
	}
	for _, w := range want {
		g := got[w.path]
		if w.named(exempt) || w.Data == nil && (g.text == w.text || c.name == "order" && w.named([]string{"ids", "labels"})) {
			continue
		}
		if w.Data == nil || len(g.Data) != len(w.Data) {
			t.Errorf("%s: %s is %s%v, and was %s%v", c.name, w.path, g.text, g.Shape, w.text, w.Shape)
			continue
		}
		least := math.Inf(1)
		for _, reading := range c.undo(g, w) {
			least = min(least, distance(reading, w.Data))
		}
		if least > tolerance {
			t.Errorf("%s: %s is off by %.2g: %.6g, and was %.6g", c.name, w.path, least, g.Data[:min(3, len(g.Data))], w.Data[:min(3, len(g.Data))])
		}
	}
}

// distance is the largest difference, relative to the largest magnitude.
func distance(got, want []float64) float64 {
	var difference float64
	for i, w := range want {
		if math.IsNaN(got[i]) != math.IsNaN(w) {
			return math.Inf(1)
		}
		if !math.IsNaN(w) {
			difference = max(difference, math.Abs(got[i]-w))
		}
	}
	if difference == 0 {
		return 0
	}
	return difference / max(largest(got), largest(want))
}

func largest(values []float64) (most float64) {
	for _, v := range values {
		if math.Abs(v) > most {
			most = math.Abs(v)
		}
	}
	return most
}

// byPower allows halves, as in the normalisation of an eigenfunction.
func byPower(factor float64) func(got, want field) [][]float64 {
	return func(got, want field) [][]float64 {
		power := math.Round(2*math.Log(largest(got.Data)/largest(want.Data))/math.Log(factor)) / 2
		return [][]float64{got.Data, floats.ScaleTo(make([]float64, len(got.Data)), math.Pow(factor, -power), got.Data)}
	}
}

func byOffset(offset float64) func(got, want field) [][]float64 {
	return func(got, _ field) [][]float64 {
		back := slices.Clone(got.Data)
		floats.AddConst(-offset, back)
		return [][]float64{got.Data, back}
	}
}

// byReversal tries the first axis, the last, and both.
func byReversal(got, _ field) [][]float64 {
	if len(got.Data) < 2 {
		return [][]float64{got.Data}
	}
	rows := func(values []float64) []float64 {
		return reversedRuns(reversedRuns(values, len(values)), len(values)/got.Shape[0])
	}
	columns := reversedRuns(got.Data, got.Shape[len(got.Shape)-1])
	return [][]float64{got.Data, rows(got.Data), columns, rows(columns)}
}

func reversedRuns(values []float64, length int) []float64 {
	values = slices.Clone(values)
	for run := range slices.Chunk(values, length) {
		slices.Reverse(run)
	}
	return values
}

// withoutUnits leaves out the parameters that are in the data's units, so that they are chosen
// from the data, and returns the fields of the answer. It skips a subject that needs them.
func withoutUnits(t *testing.T, s subject) (subject, []field) {
	if s.inputs["x"] == nil {
		t.Skip("has no input")
	}
	given := s.job().Params
	for name := range strings.FieldsSeq(inDataUnits[s.analysis.Name]) {
		s.params = without(s.params, name)
	}
	done, err := s.run(t.Context(), t)
	if fault.Explain(err) != nil && s.job().Params != given {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
	return s, fieldsOf(done.Result, nil)
}

// without returns a copy of the parameters less the one at a path such as "basis/knots".
func without(params map[string]any, path string) map[string]any {
	params = maps.Clone(params)
	name, rest, nested := strings.Cut(path, "/")
	if inner, ok := params[name].(map[string]any); ok && nested {
		params[name] = without(inner, rest)
	} else if !nested {
		delete(params, name)
	}
	return params
}

// measured reports whether a role holds measurements, and not counts, classes or operators.
func measured(s subject, role engine.Role) bool {
	family, given := s.params["family"]
	return role.Name != "operators" && (role.Name != "y" || !given || family == "gaussian")
}

func scaleValues(s subject, factor float64) subject {
	return s.withInputs(func(role engine.Role, d *dataset.Dataset) {
		if measured(s, role) {
			floats.Scale(factor, valuesOf(d))
		}
	})
}

func shiftValues(s subject, offset float64) subject {
	return s.withInputs(func(role engine.Role, d *dataset.Dataset) {
		if measured(s, role) && !strings.HasPrefix(role.Name, "covariate") {
			floats.AddConst(offset, valuesOf(d))
		}
	})
}

func hasGrid(s subject) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(s.inputs)), func(d *dataset.Dataset) bool { return d.Kind != dataset.Series })
}

func moveGrids(s subject, factor, offset float64) subject {
	return s.withInputs(func(_ engine.Role, d *dataset.Dataset) {
		for _, grid := range gridsOf(d) {
			floats.Scale(factor, grid)
			floats.AddConst(offset, grid)
		}
	})
}

// checkGridOrigin moves grids to Julian days or Unix seconds. There it stretches them to a span of
// at least a day, and compares with the same rounded points moved back.
func checkGridOrigin(t *testing.T, s subject, offset float64) {
	t.Helper()
	far := moveGrids(s, offset/20000, offset)
	near := mustRun(t.Context(), t, moveGrids(far, 1, -offset))
	alteration{"grid origin", far, byOffset(offset)}.check(t, fieldsOf(near.Result, nil))
}

// reverseRows reverses the observations of x and its partners, unless their order is time.
// Folds take every kth row, so they stay the same sets.
func reverseRows(s subject) (subject, bool) {
	first := s.analysis.Roles[0]
	if first.TimeOrder || s.spec().Group == "Time series" || s.spec().Group == "Curves in time" {
		return s, false
	}
	return s.withInputs(func(role engine.Role, d *dataset.Dataset) {
		switch {
		case role.Name != first.Name && role.PairsWith != first.Name:
		case d.Kind == dataset.Series:
			d.Values.Data = reversedRuns(d.Values.Data, d.Values.Cols)
		default:
			order := make([]int, d.Rows())
			for i := range order {
				order[i] = len(order) - 1 - i
			}
			named := d.IDs != nil
			if *d = *d.Pick(order); !named {
				d.IDs = nil
			}
			d.Origin = nil
		}
	}), true
}
