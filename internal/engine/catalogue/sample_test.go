package catalogue

import (
	"math"
	"math/rand/v2"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
)

// sample returns well-behaved data of any kind: noisy waves in three classes that depend on the row
// before, or autoregressions with a season of 12. Surfaces are square, so they may have fewer columns.
func sample(rng *rand.Rand, kind dataset.Kind, rows, columns int) *dataset.Dataset {
	d := &dataset.Dataset{Kind: kind}
	if kind == dataset.Series {
		d.Values = array.New(rows, columns)
		level := 0.0
		for i := range d.Values.Data {
			level = 0.6*level + rng.NormFloat64()
			d.Values.Data[i] = 10 + level + math.Sin(math.Pi*float64(i%columns)/6)
		}
		return d
	}
	grid := unitGrid(columns)
	switch kind {
	case dataset.Curves:
		d.Grid = grid
	case dataset.Surfaces:
		side := unitGrid(int(math.Sqrt(float64(columns))))
		d.Axes, grid = [][]float64{side, unitGrid(len(side))}, unitGrid(len(side)*len(side))
	default:
	}
	var scores [4]float64
	for i := range rows {
		for k := range scores {
			scores[k] = 0.5*scores[k] + rng.NormFloat64()/float64(k+1)
		}
		row := make([]float64, len(grid))
		for j := range row {
			if kind == dataset.SparseCurves {
				grid[j] = rng.Float64()
			}
			t := 2*grid[j] - 1
			row[j] = 10 + float64(i%3) + scores[0] + t*(scores[1]+3*t*(scores[2]+t*scores[3])) + 0.2*rng.NormFloat64()
		}
		d.Labels = append(d.Labels, strconv.Itoa(i%3))
		if kind == dataset.SparseCurves {
			d.Points.Append(grid, row)
		} else {
			d.Values = array.Matrix{Rows: i + 1, Cols: len(row), Data: append(d.Values.Data, row...)}
		}
	}
	return d
}

func unitGrid(points int) []float64 { return floats.Span(make([]float64, max(2, points)), 0, 1) }

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }
