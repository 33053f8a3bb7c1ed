package fpca

import (
	"context"
	"errors"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine/basis"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
)

// frame is an orthonormal set of functions that spans a basis. In its coordinates the exact inner
// product of two functions is the plain one, so their FPCA is the PCA of the coordinates (Ramsay
// and Silverman 2005, section 8.4.2).
type frame struct {
	functions array.Matrix // the coefficients in the basis of each function, one a row
	reader    array.Matrix // takes values on the grid to the coordinates of their least-squares fit
	roughness []float64    // of each function, if they are also orthogonal in roughness
}

// solution is a fit in the coordinates of a frame.
type solution struct {
	spectrum
	functions, rebuilder array.Matrix
	penalty              *float64
}

func fitInBasis(ctx context.Context, method string, x *dataset.Dataset, p Params) (*fitted, error) {
	b, err := basis.OnGrid(p.Basis, x.Grid)
	if err != nil {
		return nil, err
	}
	points, err := b.Points(p.Grid, x.Grid)
	if err != nil {
		return nil, err
	}
	f, err := newFrame(ctx, b, x.Grid, method == penalized, p.PenaltyOrder)
	if err != nil {
		return nil, err
	}
	center, err := linalg.ColumnMeans(ctx, x.Values)
	if err != nil {
		return nil, err
	}
	y, err := linalg.Product(ctx, linalg.Of(x.Values).Centered(center), linalg.Of(f.reader).T())
	if err != nil {
		return nil, err
	}
	solve := solvePlain
	if method == penalized {
		solve = f.solvePenalized
	}
	s, err := solve(ctx, y, p)
	if err != nil {
		return nil, err
	}
	v, err := f.evaluate(ctx, b, points, center, s)
	return &fitted{Method: method, spectrum: s.spectrum, Basis: &b.Spec, Penalty: s.penalty, Variables: []variable{v}}, err
}

// newFrame orthonormalises a basis with the Cholesky factor of its Gram matrix, and then turns it,
// if asked, until the roughness is diagonal too.
func newFrame(ctx context.Context, b basis.Basis, grid []float64, rough bool, order *int) (f frame, err error) {
	projector, err := b.Projector(ctx, grid)
	if err != nil {
		return f, err
	}
	gram, err := linalg.CholeskyInPlace(ctx, b.Gram())
	if errors.Is(err, linalg.ErrSingular) {
		return f, b.Fault("size", "gives %d functions, which are nearly dependent over the domain: lower it, or shorten the period", b.Size)
	}
	if err != nil {
		return f, err
	}
	if f.functions = linalg.Identity(b.Size); rough {
		if f.functions, f.roughness, err = roughnessAxes(ctx, b, gram, order); err != nil {
			return f, err
		}
	}
	inner, err := linalg.MulT(ctx, f.functions, gram.L)
	if err != nil {
		return f, err
	}
	if f.reader, err = linalg.Mul(ctx, inner, projector); err != nil {
		return f, err
	}
	return f, gram.BackwardRows(ctx, f.functions)
}

func solvePlain(ctx context.Context, y array.Matrix, p Params) (solution, error) {
	m, err := Fit(ctx, y, array.Ones(y.Cols), p.options())
	if err != nil {
		return solution{}, err
	}
	return solution{spectrum: spectrumOf(m.Eigenvalues, m.TotalVariance), functions: m.Eigenfunctions, rebuilder: m.Eigenfunctions}, nil
}

// evaluate returns a solution's functions at the given points, where the sign rule looks at them.
func (f frame) evaluate(ctx context.Context, b basis.Basis, points, center []float64, s solution) (v variable, err error) {
	values := func(coordinates array.Matrix) (m array.Matrix) {
		if err == nil {
			m, err = linalg.Mul(ctx, coordinates, f.functions)
		}
		if err == nil {
			m, err = b.Evaluate(ctx, m, points, 0)
		}
		return m
	}
	v.Grid, v.Center = points, center
	v.Mean = values(array.Matrix{Rows: 1, Cols: b.Size, Data: linalg.MulVec(f.reader, center)}).Data
	if v.Eigenfunctions, v.Rebuilder = values(s.functions), values(s.rebuilder); err != nil {
		return v, err
	}
	v.Scorer, err = linalg.Mul(ctx, s.functions, f.reader)
	for k := range s.Eigenvalues {
		sign := linalg.Sign(v.Eigenfunctions.Row(k))
		for _, m := range []array.Matrix{v.Eigenfunctions, v.Rebuilder, v.Scorer} {
			floats.Scale(sign, m.Row(k))
		}
	}
	return v, err
}
