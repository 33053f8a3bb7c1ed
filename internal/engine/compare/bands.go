package compare

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/random"
	"github.com/loeve-fda/loeve/internal/engine/stats"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Band is an interval at each point.
type Band struct {
	Lower []float64 `json:"lower"`
	Upper []float64 `json:"upper"`
}

// Difference is the mean curve of one group less that of a later one.
type Difference struct {
	Groups        []string  `json:"groups"`
	Estimate      []float64 `json:"estimate"`
	StandardError []float64 `json:"standard_error"`
	Pointwise     Band      `json:"pointwise"`
	Simultaneous  Band      `json:"simultaneous"`
}

// flipSigns returns, in order, draws of the greatest |t| over all points and pairs, when each
// residual curve has a random sign (Telschow and Schwartzman 2022).
func (s *sample) flipSigns(ctx context.Context, residuals []array.Matrix) ([]float64, error) {
	groups, size := len(s.sizes), batchSize(len(s.sizes), s.x.Cols)
	batches := (s.Permutations + size - 1) / size
	greatest, step := make([]float64, s.Permutations), engine.Steps(ctx, batches)
	type scratch struct {
		signs   []float64
		means   array.Stack
		squares array.Matrix
	}
	err := parallel.ForWith(ctx, batches, func() scratch {
		return scratch{make([]float64, size*min(tileWidth, s.x.Rows)), array.NewStack(groups, size, s.x.Cols), array.New(groups, s.x.Cols)}
	}, func(w scratch, index int) error {
		defer step()
		rng := random.New(s.Seed, streams*index+signStream)
		for g, curves := range residuals {
			if err := signedMeans(ctx, w.means.Matrix(g), curves, w.signs, rng); err != nil {
				return err
			}
		}
		for k := range min(size, s.Permutations-index*size) {
			greatest[index*size+k] = s.greatestT(w.means, k, w.squares)
		}
		return nil
	})
	slices.Sort(greatest)
	return greatest, err
}

// criticalValue returns the quantile of those draws, or NaN if it is unbounded.
func (s *sample) criticalValue(flipped []float64) float64 {
	if critical := stats.Quantile(slices.Clone(flipped), s.Level); !math.IsInf(critical, 0) {
		return critical
	}
	return math.NaN()
}

// signedMeans stores in each row of means that of the curves under fresh random signs.
func signedMeans(ctx context.Context, means, curves array.Matrix, buffer []float64, rng *random.Stream) error {
	for lo := 0; lo < curves.Rows; lo += tileWidth {
		tile := curves.Slice(lo, min(lo+tileWidth, curves.Rows))
		signs := array.Matrix{Rows: means.Rows, Cols: tile.Rows, Data: buffer[:means.Rows*tile.Rows]}
		var word uint64
		for at := range signs.Data {
			if word <<= 1; at%64 == 0 {
				word = rng.Uint64()
			}
			signs.Data[at] = math.Float64frombits(math.Float64bits(1) | word&(1<<63))
		}
		if err := linalg.Gemm(ctx, 1/float64(curves.Rows), linalg.Of(signs), linalg.Of(tile), float64(min(lo, 1)), means); err != nil {
			return err
		}
	}
	return nil
}

// greatestT returns the greatest |t| of draw k. Signs leave the squares as they were, so the squared
// standard errors, which it stores in squares, follow from the means.
func (s *sample) greatestT(means array.Stack, k int, squares array.Matrix) float64 {
	greatest := 0.0
	for g, size := range s.sizes {
		own := means.Matrix(g).Row(k)
		ownSquares, variances := squares.Row(g)[:len(own)], s.variances.Row(g)[:len(own)]
		a, b := (1-1e-13)/size, 1/(size-1) // a variance within rounding of 0 comes out below it
		for j, mean := range own {
			ownSquares[j] = a*variances[j] - b*mean*mean
		}
		for h := range g {
			other, otherSquares := means.Matrix(h).Row(k)[:len(own)], squares.Row(h)[:len(own)]
			for j, mean := range own {
				gap, square := mean-other[j], ownSquares[j]+otherSquares[j]
				if gap*gap > greatest*square && gap != 0 {
					greatest = gap * gap / max(0, square)
				}
			}
		}
	}
	return math.Sqrt(greatest)
}

func (s *sample) differences(ctx context.Context, critical float64) ([]Difference, error) {
	var pairs [][2]int
	for g := range s.sizes {
		for h := g + 1; h < len(s.sizes); h++ {
			pairs = append(pairs, [2]int{g, h})
		}
	}
	differences := make([]Difference, len(pairs))
	return differences, parallel.For(ctx, len(pairs), func(k int) error {
		differences[k] = s.difference(pairs[k][0], pairs[k][1], critical)
		return nil
	})
}

// difference gives Welch's intervals, with Satterthwaite's degrees of freedom.
func (s *sample) difference(g, h int, critical float64) Difference {
	p := s.x.Cols
	estimate := floats.SubTo(make([]float64, p), s.gaps.Row(g), s.gaps.Row(h))
	spread, pointwise, simultaneous := make([]float64, p), make([]float64, p), make([]float64, p)
	for j := range p {
		a, b := s.variances.At(g, j)/s.sizes[g], s.variances.At(h, j)/s.sizes[h]
		if a+b == 0 {
			continue
		}
		share := a / (a + b)
		freedom := 1 / (share*share/(s.sizes[g]-1) + (1-share)*(1-share)/(s.sizes[h]-1))
		t := -distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile((1 - s.Level) / 2)
		spread[j] = math.Sqrt(a + b)
		pointwise[j], simultaneous[j] = t*spread[j], max(t, critical)*spread[j]
	}
	band := func(halfWidth []float64) Band {
		return Band{floats.SubTo(make([]float64, p), estimate, halfWidth), floats.AddTo(make([]float64, p), estimate, halfWidth)}
	}
	return Difference{[]string{s.Labels[g], s.Labels[h]}, estimate, spread, band(pointwise), band(simultaneous)}
}
