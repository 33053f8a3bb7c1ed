package correlation

import (
	"context"
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/random"
)

// A trail is what a problem remembers from one penalty to the next. The zero value is ready.
type trail struct {
	last    linalg.Eigen // the first pair of a′a
	crowded float64      // unless 0, an eigenvalue at which the next were too close for the iteration
}

// firstTriplet returns the first singular triplet of a = diag(left) cross diag(right), or none if a is
// zero. These are correlations, so a′a gives the first to full accuracy.
func (t *trail) firstTriplet(ctx context.Context, cross array.Matrix, left, right []float64) (_ linalg.Singular, err error) {
	const small = 64 // columns, for which forming a′a is quicker
	var e linalg.Eigen
	iterate := cross.Cols > small && (t.crowded == 0 || t.last.Values[0] < t.crowded)
	if iterate {
		it := iterations.Get().(*iteration)
		defer iterations.Put(it)
		e, err = it.firstAxis(ctx, cross, left, right, t.last.Vectors.Data)
	}
	direct := err == nil && len(e.Values) == 0
	if direct {
		e, _, err = linalg.PrincipalAxes(ctx, linalg.Of(cross).ScaleRows(left).ScaleCols(right), linalg.Keep{Most: 1})
	}
	if err != nil || len(e.Values) == 0 {
		return linalg.Singular{}, err
	}
	if t.last = e; iterate && direct {
		t.crowded = e.Values[0]
	}
	u := linalg.MulVec(cross, floats.MulTo(make([]float64, len(right)), e.Vectors.Data, right))
	floats.Scale(1/math.Sqrt(e.Values[0]), floats.MulTo(u, u, left))
	return linalg.Singular{Values: linalg.Sqrt(e.Values), Left: array.Matrix{Rows: 1, Cols: len(u), Data: u}, Right: e.Vectors.Clone()}, nil
}

// An iteration finds the first eigenpair of a′a by the method of Lanczos (1950) with full reorthogonalisation.
// The search for a penalty asks for hundreds, and forming a′a would cost more than all the steps.
type iteration struct {
	basis       array.Matrix // orthonormal rows
	entries     [][2]float64 // of a′a in the basis: on the diagonal, and after it
	tridiagonal array.Matrix
	solver      linalg.Solver
}

var iterations = sync.Pool{New: func() any { return new(iteration) }}

// firstAxis starts from guess, which may be empty. It gives up, with no pair, once forming a′a would have been quicker.
func (it *iteration) firstAxis(ctx context.Context, cross array.Matrix, left, right, guess []float64) (linalg.Eigen, error) {
	const checkEvery, rounding = 6, 1e-14
	size := cross.Cols
	next, scaled := make([]float64, size), make([]float64, size)
	random.New(0, 0).FillNormal(next)
	linalg.Axpy(1e10, guess, next) // the noise stays far above rounding, so no greater value can hide from it
	it.basis, it.entries = array.Matrix{Cols: size, Data: it.basis.Data[:0]}, it.entries[:0]
	for length, largest := floats.Norm(next, 2), 0.0; it.basis.Rows < max(5*checkEvery, size/3) && ctx.Err() == nil; {
		floats.Scale(1/length, next)
		it.basis.Rows, it.basis.Data = it.basis.Rows+1, append(it.basis.Data, next...)
		floats.MulTo(scaled, next, right)
		clear(next)
		for i, l := range left {
			linalg.Axpy(l*(l*linalg.Dot(cross.Row(i), scaled)), cross.Row(i), next)
		}
		floats.Mul(next, right)
		diagonal := linalg.Dot(next, it.basis.Row(it.basis.Rows-1))
		it.orthogonalise(next)
		length, largest = floats.Norm(next, 2), max(largest, diagonal)
		it.entries = append(it.entries, [2]float64{diagonal, length})
		exhausted := !(length > max(rounding*largest, 1e-300))
		if !exhausted && it.basis.Rows%checkEvery > 0 {
			continue
		}
		top, err := it.ritzPair(ctx)
		if err != nil || !(top.Values[0] > 0) {
			return linalg.Eigen{}, err
		}
		if exhausted || length*math.Abs(top.Vectors.At(0, it.basis.Rows-1)) <= rounding*top.Values[0] {
			return linalg.Eigen{Values: top.Values, Vectors: array.Matrix{Rows: 1, Cols: size, Data: linalg.TMulVec(it.basis, top.Vectors.Data)}}, nil
		}
	}
	return linalg.Eigen{}, ctx.Err()
}

// orthogonalise takes the basis out of an image of its last row. All but rounding lies along the
// last two rows, so those come first, and then one sweep is enough.
func (it *iteration) orthogonalise(image []float64) {
	for _, from := range []int{max(0, it.basis.Rows-2), 0} {
		for k := from; k < it.basis.Rows; k++ {
			linalg.Axpy(-linalg.Dot(it.basis.Row(k), image), it.basis.Row(k), image)
		}
	}
}

// ritzPair returns the first eigenpair of a′a within the basis, in its coordinates.
func (it *iteration) ritzPair(ctx context.Context) (linalg.Eigen, error) {
	t := it.tridiagonal.Resize(len(it.entries), len(it.entries))
	clear(t.Data)
	for i := range it.entries {
		copy(t.Row(i)[i:], it.entries[i][:])
	}
	return it.solver.Top(ctx, t, 1)
}
