package lagcov

import (
	"context"
	"math"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/parallel"
)

const (
	longestRun   = 64      // lags computed together
	runNumbers   = 1 << 20 // and the most numbers in their covariances
	fewLags      = 12      // below this, a product for each lag beats transforming
	smallProduct = 16      // up to this many entries, inner products beat a matrix product
)

// Each calls visit with C_h of y on x for h = lags[0], lags[1], and so on. The matrix is valid
// until visit returns. Runs of consecutive lags cost much less than the same number of lone ones.
func Each(ctx context.Context, y, x *Series, lags []int, visit func(i int, c array.Matrix) error) error {
	most := min(len(lags), longestRun, max(1, runNumbers/(y.Dim*x.Dim)))
	buffer := array.NewStack(most, y.Dim, x.Dim)
	for done := 0; done < len(lags); {
		count := 1
		for count < most && done+count < len(lags) && lags[done+count] == lags[done]+count {
			count++
		}
		run := firstOf(buffer, count)
		if err := covariances(ctx, run, y, x, lags[done]); err != nil {
			return err
		}
		for j := range count {
			if err := visit(done+j, run.Matrix(j)); err != nil {
				return err
			}
		}
		done += count
	}
	return nil
}

// Covariances returns C_h of y on x at each of the lags.
func Covariances(ctx context.Context, y, x *Series, lags []int) (array.Stack, error) {
	all := array.NewStack(len(lags), y.Dim, x.Dim)
	return all, Each(ctx, y, x, lags, func(i int, c array.Matrix) error {
		copy(all.Matrix(i).Data, c.Data)
		return nil
	})
}

// WorkingNumbers bounds the numbers that [New] and [Each] hold for n curves of p and q points.
func WorkingNumbers(n, p, q float64) float64 {
	numbers := 3*min(n, p)*min(n, q) + 6*runNumbers
	if points := max(p, q); points > n {
		numbers += 8 * n * points
	}
	return numbers + 2*n*min(p+q, smallProduct+1)
}

func firstOf(s array.Stack, count int) array.Stack {
	s.Count, s.Data = count, s.Data[:count*s.Rows*s.Cols]
	return s
}

// flat returns a stack as a matrix with one row for each of its own.
func flat(s array.Stack) array.Matrix {
	return array.Matrix{Rows: s.Count, Cols: s.Rows * s.Cols, Data: s.Data}
}

// covariances fills run with the covariances at consecutive lags from first.
func covariances(ctx context.Context, run array.Stack, y, x *Series, first int) error {
	switch {
	case y.Dim*x.Dim <= smallProduct:
		return byInnerProducts(ctx, run, y, x, first)
	case run.Count >= fewLags:
		return byTransforms(ctx, run, y, x, first)
	}
	return parallel.For(ctx, run.Count, func(j int) error {
		h := first + j
		lo, hi := overlap(x.N, h)
		if lo >= hi {
			clear(run.Matrix(j).Data)
			return nil
		}
		return linalg.Gemm(ctx, 1/float64(x.N), y.Rows(lo+h, hi+h).T(), x.Rows(lo, hi), 0, run.Matrix(j))
	})
}

// overlap returns the range of u for which both u and u + h are among n rows.
func overlap(n, h int) (lo, hi int) { return max(0, -h), min(n, n-h) }

func byInnerProducts(ctx context.Context, run array.Stack, y, x *Series, first int) error {
	ys, xs := y.T().Matrix(), x.T().Matrix()
	clear(run.Data)
	return parallel.Chunks(ctx, run.Count, 1+(1<<16)/x.N, func(from, to int) error {
		for j := from; j < to; j++ {
			h := first + j
			lo, hi := overlap(x.N, h)
			for a := 0; a < y.Dim && lo < hi; a++ {
				for b := range x.Dim {
					run.Matrix(j).Set(a, b, linalg.Dot(xs.Row(b)[lo:hi], ys.Row(a)[lo+h:])/float64(x.N))
				}
			}
		}
		return nil
	})
}

// byTransforms correlates by sections (overlap-save). It cuts x into blocks, takes the Fourier
// transform of each and of the longer stretch of y that the lags reach, totals their products at
// each frequency, and transforms back. The products then cost as much as four lone lags.
func byTransforms(ctx context.Context, run array.Stack, y, x *Series, first int) error {
	period := 2 * run.Count
	block := period - run.Count + 1
	waves := waveTable(period)
	blocks := (x.N + block - 1) / block
	group := min(blocks, max(16, runNumbers/(waves.Rows*(x.Dim+y.Dim))))
	xs, ys := array.NewStack(group, waves.Rows, x.Dim), array.NewStack(group, waves.Rows, y.Dim)
	products := array.NewStack(waves.Rows, y.Dim, x.Dim)
	for done := 0; done < blocks; done += group {
		count := min(group, blocks-done)
		err := parallel.For(ctx, count, func(b int) error {
			start := (done + b) * block
			if err := transformStretch(ctx, xs.Matrix(b), waves, x, start, block); err != nil {
				return err
			}
			return transformStretch(ctx, ys.Matrix(b), waves, y, start+first, period)
		})
		if err == nil {
			err = addProducts(ctx, products, firstOf(ys, count), firstOf(xs, count))
		}
		if err != nil {
			return err
		}
	}
	multiplicity := make([]float64, waves.Rows)
	for row := range multiplicity {
		multiplicity[row] = Multiplicity(row/2, period)
	}
	inverse := linalg.Of(waves).ScaleRows(multiplicity).Cols(0, run.Count).T()
	return linalg.Gemm(ctx, 1/float64(period*x.N), inverse, linalg.Of(flat(products)), 0, flat(run))
}

// waveTable returns a row of cosines and a row of sines for each frequency from 0 to π.
func waveTable(period int) array.Matrix {
	waves := array.New(period+2, period)
	cosines, sines := make([]float64, period), make([]float64, period)
	for t := range period {
		sines[t], cosines[t] = math.Sincos(2 * math.Pi * float64(t) / float64(period))
	}
	for f := range waves.Rows / 2 {
		for t := range period {
			waves.Set(2*f, t, cosines[f*t%period])
			waves.Set(2*f+1, t, sines[f*t%period])
		}
	}
	return waves
}

// transformStretch correlates the waves with length rows of s from start, zero outside the sample.
func transformStretch(ctx context.Context, dst, waves array.Matrix, s *Series, start, length int) error {
	lo, hi := max(0, start), min(s.N, start+length)
	if lo >= hi {
		clear(dst.Data)
		return nil
	}
	return linalg.Gemm(ctx, 1, linalg.Of(waves).Cols(lo-start, hi-start), s.Rows(lo, hi), 0, dst)
}

// addProducts adds, at each frequency, the coefficients of the cosine and of the sine in the
// correlation of the blocks of y with those of x.
func addProducts(ctx context.Context, products, ys, xs array.Stack) error {
	wave := func(s array.Stack, row int) linalg.View { return linalg.Of(flat(s)).Cols(row*s.Cols, (row+1)*s.Cols) }
	return parallel.For(ctx, products.Count, func(row int) error {
		cos, sin, sign := row&^1, row|1, float64(1-2*(row&1))
		if err := linalg.Gemm(ctx, 1, wave(ys, row).T(), wave(xs, cos), 1, products.Matrix(row)); err != nil {
			return err
		}
		return linalg.Gemm(ctx, sign, wave(ys, row^1).T(), wave(xs, sin), 1, products.Matrix(row))
	})
}
