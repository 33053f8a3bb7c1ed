package outliers

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Outliergram sets each curve's band depth against its height in the sample (Arribas-Gil and Romo
// 2014). Distance is how far the depth falls short of that of a curve which crosses no other.
type Outliergram struct {
	BandDepth     []float64 `json:"band_depth"`
	EpigraphIndex []float64 `json:"epigraph_index"`
	Distance      []float64 `json:"distance"`
	Threshold     float64   `json:"threshold"`
}

// The averages over time that are kept for each curve, with a curves above it and b below.
const (
	pairsAside  = iota // C(a) + C(b), the pairs whose band misses the curve
	offMedian          // |1/2 - F|, with F = 1 - a/n
	rank               // (a - b)/2, the mid-rank from the top less (n + 1)/2
	rankSquared        // its square
	averages
)

// depths returns the Fraiman-Muniz depth (Fraiman and Muniz 2001) of the given rows among
// themselves, and their outliergram with its modified band depth (López-Pintado and Romo 2009).
func depths(ctx context.Context, grid []float64, values array.Matrix, rows []int, factor float64) (fraimanMuniz []float64, gram Outliergram, err error) {
	sums, err := averageRanks(ctx, grid, values, rows)
	if err != nil {
		return nil, gram, err
	}
	n := float64(len(rows))
	column := func() []float64 { return make([]float64, len(rows)) }
	fraimanMuniz, gram = column(), Outliergram{BandDepth: column(), EpigraphIndex: column(), Distance: column()}
	for i := range rows {
		s := sums[i*averages:]
		fraimanMuniz[i] = 1 - s[offMedian]
		gram.BandDepth[i] = 1 - s[pairsAside]/pairs(n)
		gram.EpigraphIndex[i] = ((n+1)/2 + s[rank]) / n
		gram.Distance[i] = max(0, s[rankSquared]-s[rank]*s[rank]) / pairs(n)
	}
	distances := slices.Clone(gram.Distance)
	q1, q3 := stats.Quantile(distances, 0.25), stats.Quantile(distances, 0.75)
	gram.Threshold = q3 + factor*(q3-q1)
	return fraimanMuniz, gram, nil
}

func pairs(m float64) float64 { return m * (m - 1) / 2 }

func averageRanks(ctx context.Context, grid []float64, values array.Matrix, rows []int) ([]float64, error) {
	const band = 8 // grid points read together, to use whole cache lines
	weights := linalg.Trapezoid(grid)
	floats.Scale(1/floats.Sum(weights), weights)
	n, step := len(rows), engine.Steps(ctx, len(grid))
	return parallel.Sum(ctx, len(grid), max(2*band, len(grid)/16+1), averages*n, func(lo, hi int, sums []float64) {
		columns, s := array.New(band, n), newSorter(n)
		for ; lo < hi; lo += band {
			width := min(band, hi-lo)
			for i, row := range rows {
				for k, v := range values.Row(row)[lo : lo+width] {
					columns.Set(k, i, v)
				}
			}
			for k := 0; k < width && ctx.Err() == nil; k++ {
				addRanks(sums, columns.Row(k), s.ascending(columns.Row(k)), weights[lo+k])
				step()
			}
		}
	})
}

// addRanks adds the terms of one grid point, which are the same for all curves that tie there.
func addRanks(sums, values []float64, order []uint64, weight float64) {
	n := len(order)
	for lo, hi := 0, 1; lo < n; lo, hi = hi, hi+1 {
		for hi < n && values[rowOf(order[hi])] == values[rowOf(order[lo])] {
			hi++
		}
		above, below := float64(n-hi), float64(lo)
		r := (above - below) / 2
		for _, entry := range order[lo:hi] {
			s := (*[averages]float64)(sums[rowOf(entry)*averages:])
			s[pairsAside] += weight * (pairs(above) + pairs(below))
			s[offMedian] += weight * math.Abs(above/float64(n)-0.5)
			s[rank] += weight * r
			s[rankSquared] += weight * r * r
		}
	}
}
