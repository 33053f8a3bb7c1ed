package catalogue

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/spec"
)

// draw makes a random request from the spec and the roles. The inputs mostly agree in size and grid,
// and the parameters often start from the example's, so that a fair share gets past the checks.
type draw struct {
	*rand.Rand
	example              subject
	observations, points int
	origin, unit         float64 // of the grids
	uneven               bool
}

func newDraw(seed uint64, example subject) draw {
	d := draw{Rand: seeded(seed), example: example}
	d.example.name = fmt.Sprint("seed ", seed)
	d.observations, d.points = pick(d, 1, 2, 3, 4, 5, 8, 13, 24, 24, 40, 40, 61), pick(d, 2, 3, 4, 5, 9, 16, 30)
	d.origin, d.unit, d.uneven = pick(d, 0, 0, 0, 0, -1, 2460000, 1.7e9), pick(d, 1, 1, 1, 1, 365, 1e-8, 1e8), d.oneIn(3)
	return d
}

func pick[T any](d draw, choices ...T) T { return choices[d.IntN(len(choices))] }

func (d draw) oneIn(n int) bool { return d.IntN(n) == 0 }

func (d draw) request() subject {
	s := d.example
	s.inputs, s.params = engine.Inputs{}, map[string]any{}
	if d.oneIn(2) || s.spec().Params.Required != nil {
		maps.Copy(s.params, d.example.params)
	}
	for range pick(d, 0, 1, 1, 2, 3) {
		if names := s.spec().ParamOrder; len(names) > 0 {
			name := pick(d, names...)
			s.params[name] = d.value(s.spec().Params.Properties[name].Value)
		}
	}
	for place, role := range s.analysis.Roles {
		if role.Required || d.oneIn(3+place*place) { // later roles are rarer, and often need the earlier
			s.inputs[role.Name] = d.input(role, s.inputs[role.Like])
		}
	}
	return s
}

// reuse returns a request that applies the model of an answered one.
func (d draw) reuse(fitted subject, done *enginetest.Done) subject {
	s := subject{name: fitted.name + ", its model", analysis: fitted.analysis, inputs: engine.Inputs{}, params: map[string]any{}, model: done}
	for _, role := range s.analysis.Roles {
		if like := fitted.inputs[role.Like]; role.WithModel && like != nil && !d.oneIn(4) {
			s.inputs[role.Name] = d.input(role, like)
		}
	}
	for _, name := range s.spec().ParamOrder {
		if schema := s.spec().Params.Properties[name].Value; spec.Extension(schema, "x-with-model") == true && d.oneIn(4) {
			s.params[name] = d.value(schema)
		}
	}
	return s
}

// value returns decoded JSON that the schema accepts, or very nearly.
func (d draw) value(schema *openapi3.Schema) any {
	schema = spec.Unwrap(schema)
	switch forms := slices.Concat(schema.OneOf, schema.AnyOf); {
	case len(forms) > 0:
		return d.value(pick(d, forms...).Value)
	case len(schema.Enum) > 0:
		return pick(d, schema.Enum...)
	case schema.Type.Is("boolean"):
		return d.oneIn(2)
	case schema.Type.Is("integer"):
		return math.Round(d.number(schema, 0, 1, 2, 3, 4, 7, 12, float64(d.observations-1), float64(d.observations), float64(d.points)))
	case schema.Type.Is("number"):
		return d.number(schema, 0, 1e-300, 1e-9, 0.1, 0.5, 0.9, 1-1e-16, 1, -1, -0.5, 2.5, 12, 1e9, 1e300, d.origin, d.origin+d.unit)
	case schema.Type.Is("array"):
		length := min(max(uint64(pick(d, 0, 1, 1, 2, 2, 3, d.points)), schema.MinItems), *cmp.Or(schema.MaxItems, new(uint64(100))))
		list := make([]any, length)
		for i := range list {
			list[i] = d.value(schema.Items.Value)
		}
		return list
	}
	object := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		if slices.Contains(schema.Required, name) || d.oneIn(1+len(schema.Properties)/2) {
			object[name] = d.value(schema.Properties[name].Value)
		}
	}
	return object
}

// number returns one of the usual values that is in range, or else a limit.
func (d draw) number(schema *openapi3.Schema, usual ...float64) float64 {
	least, most := *cmp.Or(schema.Min, new(-1e18)), *cmp.Or(schema.Max, new(1e18))
	usual = slices.DeleteFunc(usual, func(v float64) bool { return v < least || schema.Max != nil && v > most })
	if len(usual) == 0 || d.oneIn(6) {
		return pick(d, least, math.Nextafter(least, most), math.Nextafter(most, least), most)
	}
	return pick(d, usual...)
}

// input returns a dataset for the role, of the same layout as like if that is not nil.
func (d draw) input(role engine.Role, like *dataset.Dataset) *dataset.Dataset {
	kind, count := pick(d, role.Kinds...), d.observations
	if !role.Required && role.PairsWith == "" || d.oneIn(30) {
		count = pick(d, 1, 1, 2, count, count+1, count+10, 2*count+10)
	}
	rows, columns := pick(d, 1, 1, 1, 2, 3), d.points
	if usual := d.example.inputs[role.Name]; usual != nil && d.oneIn(2) {
		kind = usual.Kind
	}
	if like != nil {
		kind, rows = like.Kind, like.Rows()
	}
	switch kind {
	case dataset.Series:
		columns = count
	case dataset.Surfaces:
		rows, columns = count, d.points*min(d.points, 4)
	default:
		rows = count
	}
	x := sample(d.Rand, kind, rows, columns)
	for _, grid := range gridsOf(x) {
		for j, t := range grid {
			if d.uneven {
				t *= t * t
			}
			grid[j] = d.origin + d.unit*t
		}
	}
	if kind == dataset.Series {
		x.Period = pick(d, 0, 0, 1, 2, 4, 4, 12)
	}
	for i := 0; i < len(x.Labels) && d.observations%2 == 0; i++ {
		x.Labels[i] = strconv.Itoa(i % 2)
	}
	for range pick(d, 0, 1, 1, 2) {
		d.spoil(valuesOf(x), len(valuesOf(x))/rows)
	}
	return x
}

// spoil makes values awkward in one of the ways that real data are.
func (d draw) spoil(values []float64, width int) {
	some := d.IntN(len(values))
	only := func(applies bool, spoilt, v float64) float64 {
		if applies {
			return spoilt
		}
		return v
	}
	way := pick(d,
		func(int, float64) float64 { return 0 },
		func(int, float64) float64 { return 0.1 },
		func(i int, _ float64) float64 { return float64(i % width) },
		func(i int, _ float64) float64 { return float64(i / width) },
		func(i int, _ float64) float64 { return float64(i % 2) },
		func(i int, _ float64) float64 { return values[i%min(len(values), 2*width)] },
		func(i int, _ float64) float64 { return only(i == some, 1, 0) },
		func(int, float64) float64 { return float64(d.IntN(2)) },
		func(_ int, v float64) float64 { return math.Round(v) },
		func(_ int, v float64) float64 { return v - 10 },
		func(_ int, v float64) float64 { return v + 1e12 },
		func(_ int, v float64) float64 { return v * 1e55 },
		func(_ int, v float64) float64 { return v * 1e-55 },
		func(i int, v float64) float64 { return only(i/width == some/width, v*1e-170, v) },
		func(i int, v float64) float64 { return only(i == some, 1e15, v) },
		func(i int, v float64) float64 { return only(i%width == 0, 0, v) },
		func(i int, v float64) float64 { return only(i%width == some%width, math.NaN(), v) },
		func(i int, v float64) float64 { return only(i/width == some/width, math.NaN(), v) },
		func(_ int, v float64) float64 { return only(d.oneIn(10), math.NaN(), v) },
		func(_ int, v float64) float64 { return only(!d.oneIn(4), math.NaN(), v) },
	)
	for i, v := range values {
		values[i] = way(i, v)
	}
}

func valuesOf(d *dataset.Dataset) []float64 {
	if d.Kind == dataset.SparseCurves {
		return d.Points.Y
	}
	return d.Values.Data
}

func gridsOf(d *dataset.Dataset) [][]float64 {
	return append([][]float64{d.Grid, d.Points.T}, d.Axes...)
}
