package basis

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/band"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Width returns how many consecutive functions can be nonzero at one point.
func (b Basis) Width() int { return b.family().width() }

// Design returns the given derivative of the functions at points of the domain, one row a point.
func (b Basis) Design(points []float64, derivative int) band.Rows {
	var design band.Rows
	b.Designer(derivative)(&design, points)
	return design
}

// Designer returns [Basis.Design] as a function that reuses memory, for many small sets of points.
func (b Basis) Designer(derivative int) func(design *band.Rows, points []float64) {
	f := b.family()
	return func(design *band.Rows, points []float64) {
		design.Resize(len(points), b.Size, f.width())
		for i, t := range points {
			design.First[i] = f.at(design.Runs.Row(i), t-b.Domain[0], derivative)
		}
	}
}

// Functions returns the functions at points of the domain, one row a function (size x points).
func (b Basis) Functions(points []float64) array.Matrix {
	return b.Design(points, 0).Dense().Transpose()
}

// Evaluate returns a derivative of the functions with the given coefficients, one row each.
func (b Basis) Evaluate(ctx context.Context, coefficients array.Matrix, points []float64, derivative int) (array.Matrix, error) {
	design, values := b.Design(points, derivative), array.New(coefficients.Rows, len(points))
	return values, parallel.Chunks(ctx, values.Rows, 1+(1<<16)/len(points), func(lo, hi int) error {
		return design.Apply(ctx, values.Slice(lo, hi), coefficients.Slice(lo, hi))
	})
}

// Constant returns the coefficients of the function 1.
func (b Basis) Constant() []float64 {
	if b.piecewise() {
		return array.Ones(b.Size)
	}
	coefficients := make([]float64, b.Size)
	coefficients[0] = 1 / b.Design(b.Domain[:1], 0).Runs.Data[0]
	return coefficients
}

// Gram returns the exact inner products of the functions over the domain (size x size).
func (b Basis) Gram() array.Matrix { return b.Roughness(0) }

// Roughness returns the exact inner products of their derivatives of the given order (size x size).
func (b Basis) Roughness(order int) array.Matrix { return b.Root(order).Cross().Dense() }

// Root returns a matrix A such that A'A is the roughness matrix. Its rows are the derivatives at
// the nodes of a Gauss rule that is exact for their products, times the roots of its weights.
func (b Basis) Root(order int) band.Rows {
	switch f := b.family().(type) {
	case fourier:
		return f.root(b.span(), order)
	case legendre:
		return gaussRows(f, b.Size, []float64{0, b.span()}, b.Size-order, order)
	default:
		return gaussRows(f, b.Size, b.breaks(), f.width()-order, order)
	}
}

// TriangularRoot is [Basis.Root] with no more rows than its rank. Rounding thus leaves the
// polynomials of lower degree unpenalised, however great the penalty.
func (b Basis) TriangularRoot(ctx context.Context, order int) (band.Rows, error) {
	root, err := b.Root(order).Reduce(ctx)
	if b.piecewise() {
		rank, _ := slices.BinarySearch(root.First, b.Size-order)
		root.First, root.Runs = root.First[:rank], root.Runs.Slice(0, rank)
	}
	return root, err
}

func gaussRows(f family, size int, breaks []float64, nodes, order int) band.Rows {
	nodes = max(nodes, 1)
	x, weights := linalg.GaussLegendre(nodes, 0, 1)
	rows := band.NewRows((len(breaks)-1)*nodes, size, f.width())
	for i := range rows.First {
		start, length := breaks[i/nodes], breaks[i/nodes+1]-breaks[i/nodes]
		rows.First[i] = f.at(rows.Runs.Row(i), start+length*x[i%nodes], order)
		floats.Scale(math.Sqrt(length*weights[i%nodes]), rows.Runs.Row(i))
	}
	return rows
}

// root takes whole periods from orthogonality, and what is left of the span by quadrature.
func (f fourier) root(span float64, order int) band.Rows {
	periods, part := math.Modf(span / f.period)
	whole := band.NewRows(f.size, f.size, 1)
	for j := range f.size {
		whole.First[j] = j
		whole.Runs.Data[j] = math.Sqrt(periods) * math.Pow(f.frequency((j+1)/2), float64(order))
	}
	if part == 0 {
		return whole
	}
	rows := gaussRows(f, f.size, []float64{0, part * f.period}, 2*f.size+16, order)
	rows.First = append(rows.First, make([]int, f.size)...)
	rows.Runs = array.Matrix{Rows: len(rows.First), Cols: f.size, Data: append(rows.Runs.Data, whole.Dense().Data...)}
	return rows
}

// Projector returns the matrix P (size x points) that takes values on an increasing grid to the
// coefficients of their unweighted least-squares fit, so that the rows of X have the coefficients
// X P'. It refuses a basis that the grid does not determine.
func (b Basis) Projector(ctx context.Context, grid []float64) (array.Matrix, error) {
	undetermined := b.Fault("size", "gives %d functions, which the %d points of the grid do not determine: lower it, or fit the domain and knots to the points",
		b.Size, len(grid))
	if b.Size > len(grid) {
		return array.Matrix{}, undetermined
	}
	design := b.Design(grid, 0)
	factor := band.NewFactor(b.Size, design.Runs.Cols)
	if err := factor.Merge(ctx, design, 0, band.Rows{}); err != nil {
		return array.Matrix{}, err
	}
	inverse := band.NewSymmetric(b.Size, design.Runs.Cols)
	if err := factor.Inverse(ctx, inverse); err != nil {
		return array.Matrix{}, err
	}
	meanSquare := floats.Dot(design.Runs.Data, design.Runs.Data) / float64(b.Size)
	if !inverse.Determined(meanSquare) {
		return array.Matrix{}, undetermined
	}
	columns := design.Dense()
	err := parallel.Chunks(ctx, len(grid), 32, func(lo, hi int) error {
		for i := lo; i < hi; i++ {
			factor.Solve(columns.Row(i))
		}
		return nil
	})
	return columns.Transpose(), err
}
