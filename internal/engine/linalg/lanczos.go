package linalg

import (
	"context"
	"math"

	"github.com/loeve-fda/loeve/internal/array"
)

// lanczos finds a few leading eigenpairs of a loaded real matrix by the band Lanczos method (Ruhe
// 1979) with full reorthogonalisation. It carries two vectors, which cost one reading of the matrix
// and tell a repeated eigenvalue from a simple one.
type lanczos struct {
	basis  array.Matrix // orthonormal rows; the last two are yet to be multiplied
	band   [][3]float64 // band[i][d] is the entry of the matrix between rows i and i+d of the basis
	square array.Matrix
	small  *Solver
}

// iterate returns what keep asks of the loaded matrix, unless the direct route is cheaper or safer.
func (s *Solver) iterate(ctx context.Context, keep Keep, trace float64) (e Eigen, converged bool, err error) {
	const guess, patience = 4, 48 // of how many pairs reach a share, and the size by which they must
	r, l, k := &s.reduction, &s.lanczos, keep.Most
	if keep.Share > 0 {
		k = min(k, guess)
	}
	most := r.n / 3
	if k == 0 || 5*k+30 > most {
		return e, false, nil
	}
	l.start(r, most)
	for size := 3*k + 12; size <= most; size += max(8, size/6) {
		for len(l.band) < size {
			if grown, err := l.grow(ctx, r); !grown || err != nil {
				return e, false, err
			}
		}
		ritz, err := l.ritzPairs(ctx, keep)
		if err != nil {
			return e, false, err
		}
		count, settled := keep.count(ritz.Values, trace/r.unit)
		if count == 0 || !settled && size > patience {
			break
		}
		checked := withFirstZero(ritz.Values, count)
		if !settled || !l.converged(ritz, checked) {
			continue
		}
		if mayRepeat(ritz.Values[:checked]) {
			break
		}
		e.Values = ritz.Values[:count:count]
		scale(r.unit, e.Values)
		e.Vectors, err = Product(ctx, Of(ritz.Vectors).Rows(0, count), Of(l.basis).Rows(0, len(l.band)).Cols(0, r.n))
		return e, true, err
	}
	return e, false, nil
}

func (l *lanczos) start(r *reduction, most int) {
	l.basis.Resize(most+4, r.stride)
	l.basis.Resize(0, r.stride)
	l.band = l.band[:0]
	r.shareOut(2 * r.stride)
	r.v = nil
	l.extend(r.n, r.w[:r.stride])
	l.extend(r.n, r.w[:r.stride])
}

// grow multiplies the last two rows of the basis, and adds what is new in their images.
func (l *lanczos) grow(ctx context.Context, r *reduction) (grown bool, err error) {
	r.u = l.basis.Data[len(l.band)*r.stride:]
	if err := r.multiply(ctx, 0); err != nil {
		return false, err
	}
	for half := range 2 {
		i, image := len(l.band), r.w[half*r.stride:][:r.stride]
		if !l.extend(r.n, image) {
			return false, nil
		}
		l.band = append(l.band, [3]float64{dot(image, l.basis.Row(i)), dot(image, l.basis.Row(i+1)), dot(image, l.basis.Row(i+2))})
	}
	return true, ctx.Err()
}

// extend adds to the basis what is new in x, or noise in n places if nothing is.
func (l *lanczos) extend(n int, x []float64) bool {
	old := l.basis
	l.basis.Rows, l.basis.Data = old.Rows+1, old.Data[:len(old.Data)+old.Cols]
	added := l.basis.Row(old.Rows)
	copy(added, x)
	// All but rounding lies along the last four rows, so that one sweep of the rest is enough.
	if orthonormalize(old.Slice(max(0, old.Rows-4), old.Rows), added) && orthonormalize(old, added) {
		return true
	}
	fillNoise(added[:n], old.Rows)
	return orthonormalize(old, added)
}

// ritzPairs returns the leading eigenpairs of the matrix within the basis, in its coordinates.
func (l *lanczos) ritzPairs(ctx context.Context, keep Keep) (Eigen, error) {
	size := len(l.band)
	clear(l.square.Resize(size, size).Data)
	for i := range l.band {
		copy(l.square.Row(i)[i:], l.band[i][:])
	}
	if l.small == nil {
		l.small = new(Solver)
	}
	return l.small.Top(ctx, l.square, min(keep.Most, size/3))
}

// converged reports whether the residuals of the first k pairs, which lie along the last two rows
// of the basis, have fallen to rounding.
func (l *lanczos) converged(ritz Eigen, k int) bool {
	last := len(l.band) - 1
	for i := range k {
		a, b := ritz.Vectors.At(i, last-1), ritz.Vectors.At(i, last)
		if !(math.Hypot(a*l.band[last-1][2]+b*l.band[last][1], b*l.band[last][2]) <= 8*epsilon*ritz.Values[0]) {
			return false
		}
	}
	return true
}

// mayRepeat reports whether two eigenvalues before the last are so close that a third could hide
// behind them.
func mayRepeat(values []float64) bool {
	for i := 2; i < len(values); i++ {
		if values[i-2]-values[i-1] <= 1e-9*values[0] {
			return true
		}
	}
	return false
}
