package spectral

import (
	"cmp"
	"context"
	"math"
	"math/cmplx"
	"sync"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/lagcov"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Filter is the catalogue's entry for filter.
var Filter = engine.Define(engine.Definition[FilterParams, *FilterResult]{
	Name:  "filter",
	Roles: []engine.Role{lagcov.RoleX, {Name: "operators", Kinds: []dataset.Kind{dataset.Surfaces}, Complete: true}},
	Check: checkFilter,
	Memory: func(in engine.Shapes, params FilterParams) float64 {
		n, p := in.Size("x")
		numbers := float64(4*(len(params.Frequencies.Frequencies)+129)) + linalg.BufferNumbers(n, p)
		if operators := in.Of("operators"); in.Has("operators") {
			q := float64(operators.Axes[0])
			return 8 * (numbers + n*q + float64(2*len(params.KernelFrequencies))*p*q + lagcov.SweepNumbers(2*p*q))
		}
		return 8 * (numbers + n*p)
	},
	Run: filter,
})

// FilterParams are the parameters of filter.
type FilterParams struct {
	Weights []float64 `json:"weights"`
	Lags    []int     `json:"lags"`
	Edge    string    `json:"edge"`
	Frequencies
}

// FilterResult is the answer of filter: a dataset, and the filter's frequency response.
type FilterResult struct {
	Kind dataset.Kind `json:"kind"`
	Grids
	Values array.Matrix `json:"values"`
	dataset.Names
	Lags []int `json:"lags"`
	Frequencies
	Gain     []float64 `json:"gain"`
	Response Response  `json:"response,omitzero"`
	Kernels  Kernels   `json:"kernels,omitzero"`
}

// Response is a complex number for each frequency.
type Response struct {
	Re []float64 `json:"re"`
	Im []float64 `json:"im"`
}

func (p FilterParams) lags(terms int) []int {
	if p.Lags != nil {
		return p.Lags
	}
	return lagcov.Range(0, terms-1)
}

func checkFilter(in engine.Shapes, p FilterParams) error {
	terms, noun := len(p.Weights), "weight"
	switch operators := in.Has("operators"); {
	case operators == (p.Weights != nil):
		return fault.Param("weights", "or the input operators says what the filter is: give exactly one of them")
	case operators:
		terms, noun = in.Of("operators").Rows, "operator"
	case p.KernelFrequencies != nil:
		return fault.Param("kernel_frequencies", "is for operators: with weights, give frequencies and read response")
	}
	if p.Lags != nil && len(p.Lags) != terms {
		return fault.Param("lags", "has %s for %s: give one lag for each", fault.Count(len(p.Lags), "lag"), fault.Count(terms, noun))
	}
	if err := lagcov.CheckLags("lags", p.lags(terms), in.Of("x").Rows); err != nil {
		return err
	}
	return p.check()
}

// filter returns Σₖ Aₖ x_{t−k}, and the response A(θ) = Σₖ Aₖ exp(−ikθ).
func filter(ctx context.Context, in engine.Inputs, p FilterParams) (*FilterResult, error) {
	x := in["x"]
	mean, err := linalg.ColumnMeans(ctx, x.Values)
	if err != nil {
		return nil, err
	}
	r := &FilterResult{Kind: dataset.Curves, Grid: x.Grid, Names: x.Names, Frequencies: p.withDefault()}
	r.Gain = make([]float64, len(r.Frequencies.Frequencies))
	if operators := in["operators"]; operators != nil {
		r.Lags = p.lags(operators.Rows())
		err = r.applyOperators(ctx, x, mean, operators)
	} else {
		r.Lags = p.lags(len(p.Weights))
		err = r.applyWeights(ctx, x.Values, mean, p.Weights)
	}
	if err == nil && p.Edge == "missing" {
		r.blankEdges(ctx)
	}
	return r, err
}

func (r *FilterResult) blankEdges(ctx context.Context) {
	back, ahead := lagcov.Extent(r.Lags)
	n, blank := r.Values.Rows, array.Missing(r.Values.Cols)
	for t := range n {
		if t < back || t >= n-ahead {
			copy(r.Values.Row(t), blank)
		}
	}
	if back+ahead > 0 {
		engine.Warn(ctx, "edge_missing", "#/params/edge", "values is null in the rows that need curves outside x: the first %d and the last %d", back, ahead)
	}
}

func (r *FilterResult) applyWeights(ctx context.Context, x array.Matrix, mean, weights []float64) error {
	r.Response = Response{make([]float64, len(r.Gain)), make([]float64, len(r.Gain))}
	for f, theta := range r.Frequencies.Frequencies {
		var sum complex128
		for k, lag := range r.Lags {
			sum += cmplx.Rect(weights[k], -float64(lag)*theta)
		}
		r.Response.Re[f], r.Response.Im[f], r.Gain[f] = real(sum), imag(sum), cmplx.Abs(sum)
	}
	r.Values = array.New(x.Rows, x.Cols)
	return parallel.Chunks(ctx, x.Rows, 64, func(lo, hi int) error {
		for t := lo; t < hi; t++ {
			for k, lag := range r.Lags {
				curve := mean
				if u := t - lag; u >= 0 && u < x.Rows {
					curve = x.Row(u)
				}
				linalg.Axpy(weights[k], curve, r.Values.Row(t))
			}
		}
		return nil
	})
}

func (r *FilterResult) applyOperators(ctx context.Context, x *dataset.Dataset, mean []float64, operators *dataset.Dataset) error {
	if !engine.SameGrid(x.Grid, operators.Axes[1]) {
		return fault.Input("operators/axes/1", "must be the grid of x, which has %d points from %v to %v: the first axis is the output's",
			len(x.Grid), x.Grid[0], x.Grid[len(x.Grid)-1])
	}
	r.Grids = Grids{operators.Axes[0], x.Grid}
	kernels := array.Stack{Count: len(r.Lags), Rows: len(r.Grid), Cols: len(x.Grid), Data: operators.Values.Data}
	weights := linalg.Trapezoid(x.Grid)
	r.Values = lagcov.Repeat(lagcov.SteadyOutput(kernels, mean, weights), x.Rows())
	if err := lagcov.Convolve(ctx, r.Values, 0, linalg.Of(x.Values).Centered(mean).ScaleCols(weights), r.Lags, kernels); err != nil {
		return err
	}
	response := lagcov.Transform{Lags: r.Lags, Terms: kernels}
	outRoot, inRoot := linalg.Sqrt(linalg.Trapezoid(r.Grid)), linalg.Sqrt(weights)
	err := lagcov.Sweep(ctx, r.Frequencies.Frequencies, func(solver *linalg.Solver, f int, at []linalg.Complex) (err error) {
		part := func(m array.Matrix) linalg.View { return linalg.Of(m).ScaleRows(outRoot).ScaleCols(inRoot) }
		r.Gain[f], err = largestSingularValue(ctx, solver, part(at[0].Re), part(at[0].Im))
		return err
	}, response)
	if err != nil || r.KernelFrequencies == nil {
		return err
	}
	r.Kernels = newKernels(len(r.KernelFrequencies), kernels.Rows, kernels.Cols)
	return lagcov.Sweep(engine.Quiet(ctx), r.KernelFrequencies, func(_ *linalg.Solver, f int, at []linalg.Complex) error {
		copy(r.Kernels.Re.Matrix(f).Data, at[0].Re.Data)
		copy(r.Kernels.Im.Matrix(f).Data, at[0].Im.Data)
		return nil
	}, response)
}

// squares keeps the memory of a*a from one frequency to the next.
var squares = sync.Pool{New: func() any { return new(linalg.Complex) }}

// largestSingularValue returns that of a = re + i im, from a*a on its shorter side.
func largestSingularValue(ctx context.Context, solver *linalg.Solver, re, im linalg.View) (float64, error) {
	if rows, cols := re.Dims(); rows < cols {
		re, im = re.T(), im.T()
	}
	_, side := re.Dims()
	square := squares.Get().(*linalg.Complex)
	defer squares.Put(square)
	even, odd := square.Re.Resize(side, side), square.Im.Resize(side, side)
	if err := cmp.Or(linalg.Syrk(ctx, 1, re, 0, even), linalg.Syrk(ctx, 1, im, 1, even), linalg.Gemm(ctx, 1, re.T(), im, 0, odd)); err != nil {
		return 0, err
	}
	for i := range side { // the solver reads the upper triangle alone
		for j := i; j < side; j++ {
			odd.Set(i, j, odd.At(i, j)-odd.At(j, i))
		}
	}
	top, err := solver.TopHermitian(ctx, *square, 1)
	if err != nil {
		return 0, err
	}
	return math.Sqrt(max(0, top.Values[0])), nil
}
