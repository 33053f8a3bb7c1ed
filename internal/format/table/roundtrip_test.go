package table_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/format/export"
)

var awkwardNames = []string{"=1+1", "+a", "-3", "@b", "\tc", "\rd", "'e", "''", "f'", "007", "7", "NA", `say "g", then;`, "h\ni", "Total", "1,5"}

// anyFloats returns finite numbers of any bits, and some that are missing.
func anyFloats(random *rand.Rand, rows, cols int) array.Matrix {
	m := array.New(rows, cols)
	for i := range m.Data {
		if m.Data[i] = math.Float64frombits(random.Uint64()); math.IsInf(m.Data[i], 0) || random.IntN(10) == 0 {
			m.Data[i] = math.NaN()
		}
	}
	m.Data[0] = math.Copysign(0, -1)
	return m
}

func TestWhatWeWriteWeReadBack(t *testing.T) {
	random, n := rand.New(rand.NewPCG(1, 2)), len(awkwardNames)
	named, grid := dataset.Names{IDs: awkwardNames, Labels: awkwardNames}, []float64{-1e-7, 0.1, 1.125, 1e21}
	var points dataset.Points
	for i := range n {
		points.Append([]float64{0.1, 1.125 + float64(i)}, []float64{random.NormFloat64(), 1.234})
	}
	stamps := dataset.Timeline{Stamps: []string{"2025-03-30T01:00:00+01:00", "2025-03-30T03:00:00+02:00", "2025-03-30T04:00:00+02:00"}}
	for query, d := range map[string]*dataset.Dataset{
		"labels=label":             {Kind: dataset.Curves, Grid: grid, Values: anyFloats(random, n, 4), Names: named},
		"labels=label&layout=long": {Kind: dataset.SparseCurves, Points: points, Names: named},
		"layout=series":            {Kind: dataset.Series, Time: stamps, Period: 24, Values: anyFloats(random, n, 3), Names: dataset.Names{IDs: awkwardNames}},
		"layout=series&period=4":   {Kind: dataset.Series, Period: 4, Values: anyFloats(random, n, 9), Names: dataset.Names{IDs: awkwardNames}},
	} {
		var text bytes.Buffer
		if err := export.CSV(t.Context(), &text, export.Of(d)); err != nil {
			t.Fatal(err)
		}
		t.Run(query, func(t *testing.T) { example{query: query, want: brief(t, d.Wire())}.check(t, text.String()) })
	}
}

func TestNpyReadsBack(t *testing.T) {
	values := anyFloats(rand.New(rand.NewPCG(3, 4)), 5, 6)
	for _, d := range []*dataset.Dataset{
		{Kind: dataset.Curves, Grid: counting(1, 6), Values: values},
		{Kind: dataset.Surfaces, Axes: [][]float64{{1, 2}, {1, 2, 3}}, Values: values},
	} {
		var file bytes.Buffer
		if err := export.NPY(t.Context(), &file, export.Of(d)); err != nil {
			t.Fatal(err)
		}
		example{want: brief(t, d.Wire())}.check(t, file.String())
	}
}
