package spectral

import (
	"context"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/lagcov"
	"github.com/loeve-fda/loeve/internal/fault"
)

// Autocovariance is the catalogue's entry for autocovariance.
var Autocovariance = engine.Define(engine.Definition[AutocovarianceParams, *AutocovarianceResult]{
	Name:  "autocovariance",
	Roles: []engine.Role{lagcov.RoleX, lagcov.RoleY},
	Check: func(in engine.Shapes, p AutocovarianceParams) error {
		n := in.Of("x").Rows
		if err := lagcov.CheckLength(n); err != nil {
			return err
		}
		if p.Level < leastLevel {
			return fault.Param("level", "is %g, but the bound for white noise needs at least %g: use one such as 0.95", p.Level, leastLevel)
		}
		if err := lagcov.CheckLags("lags", p.lags(n, in.Has("y")), n); err != nil {
			return err
		}
		return lagcov.CheckLags("kernel_lags", p.KernelLags, n)
	},
	Memory: func(in engine.Shapes, params AutocovarianceParams) float64 {
		n, p, q := pairSizes(in)
		side := max(p, q)
		return 8 * (lagcov.WorkingNumbers(n, side, side) + 2*math.Pow(min(n, side), 2) + float64(2*len(params.KernelLags)+4)*p*q)
	},
	Run: autocovariance,
})

// leastLevel keeps clear of the far tail, where the quantiles of χ² cannot be found.
const leastLevel = 1e-3

// AutocovarianceParams are the parameters of autocovariance.
type AutocovarianceParams struct {
	Lags       engine.CountOrList[int] `json:"lags"`
	KernelLags []int                   `json:"kernel_lags"`
	Level      float64                 `json:"level"`
	lagcov.Window
}

func (p AutocovarianceParams) lags(n int, cross bool) []int {
	if p.Lags.List != nil {
		return p.Lags.List
	}
	last := min(20, n/4)
	if p.Lags.Count != nil {
		last = *p.Lags.Count
	}
	if cross {
		return lagcov.Range(-last, last)
	}
	return lagcov.Range(0, last)
}

// AutocovarianceResult is the answer of autocovariance.
type AutocovarianceResult struct {
	Grids
	Lags              []int        `json:"lags"`
	Norms             []float64    `json:"norms"`
	ACF               []float64    `json:"acf"`
	Bound             float64      `json:"bound"`
	WhiteNoise        *WhiteNoise  `json:"white_noise,omitzero"`
	KernelLags        []int        `json:"kernel_lags"`
	Kernels           array.Stack  `json:"kernels"`
	LongRunCovariance array.Matrix `json:"long_run_covariance"`
	lagcov.Window
}

// WhiteNoise is the portmanteau test that the curves are independent.
type WhiteNoise struct {
	Statistic float64 `json:"statistic"`
	DF        float64 `json:"df"`
	PValue    float64 `json:"p_value"`
}

func autocovariance(ctx context.Context, in engine.Inputs, p AutocovarianceParams) (*AutocovarianceResult, error) {
	s, err := newPair(ctx, in["x"], in["y"])
	if err != nil {
		return nil, err
	}
	r := &AutocovarianceResult{Grids: s.grids, Lags: p.lags(s.x.N, s.y != s.x), KernelLags: p.KernelLags}
	if s.y == s.x && p.Lags.List == nil {
		if err := s.x.Remember(ctx, len(r.Lags)-1); err != nil {
			return nil, err
		}
	}
	if err := r.correlate(engine.Part(ctx, 0, 0.6), s, p.Level); err != nil {
		return nil, err
	}
	r.Kernels = array.NewStack(len(p.KernelLags), len(s.y.Mean), len(s.x.Mean))
	err = lagcov.Each(ctx, s.y, s.x, p.KernelLags, func(i int, c array.Matrix) error {
		return lagcov.Kernel(ctx, r.Kernels.Matrix(i), s.y, s.x, c)
	})
	if err != nil {
		return nil, err
	}
	if r.Window, err = p.ForLongRun(ctx, s.x, s.y); err != nil {
		return nil, err
	}
	longRun, err := lagcov.LongRun(ctx, s.y, s.x, r.Window)
	if err != nil {
		return nil, err
	}
	r.LongRunCovariance = array.New(r.Kernels.Rows, r.Kernels.Cols)
	return r, lagcov.Kernel(ctx, r.LongRunCovariance, s.y, s.x, longRun)
}

// correlate finds the autocorrelations and what independent curves would give. For those,
// n acf² is close to χ²(ν)/ν, where ν is the product of the two series' effective dimensions.
//
// Reference: Kokoszka, Rice and Shang (2017), Journal of Multivariate Analysis 162, 32-50.
func (r *AutocovarianceResult) correlate(ctx context.Context, s pair, level float64) error {
	step := engine.Steps(ctx, len(r.Lags))
	err := lagcov.Each(ctx, s.y, s.x, r.Lags, func(_ int, c array.Matrix) error {
		norm := math.Sqrt(lagcov.SquaredNorm(c))
		r.Norms, r.ACF = append(r.Norms, norm), append(r.ACF, norm/math.Sqrt(s.x.Trace*s.y.Trace))
		step()
		return nil
	})
	if err != nil {
		return err
	}
	df, err := s.degreesOfFreedom(ctx)
	if err != nil {
		return err
	}
	n := float64(s.x.N)
	r.Bound = math.Sqrt(distuv.ChiSquared{K: df}.Quantile(level) / (df * n))
	var test WhiteNoise
	for i, lag := range r.Lags {
		if lag > 0 && s.y == s.x {
			test.Statistic += n * r.Norms[i] * r.Norms[i]
			test.DF += df
		}
	}
	if test.DF > 0 {
		test.PValue = distuv.ChiSquared{K: test.DF}.Survival(df * test.Statistic / (s.x.Trace * s.x.Trace))
		r.WhiteNoise = &test
	}
	return nil
}

func (s pair) degreesOfFreedom(ctx context.Context) (float64, error) {
	x, err := effectiveDimension(ctx, s.x)
	if err != nil || s.y == s.x {
		return x * x, err
	}
	y, err := effectiveDimension(ctx, s.y)
	return x * y, err
}

// effectiveDimension returns (tr C_0)² / ‖C_0‖².
func effectiveDimension(ctx context.Context, s *lagcov.Series) (dimension float64, err error) {
	err = lagcov.Each(ctx, s, s, []int{0}, func(_ int, c array.Matrix) error {
		dimension = s.Trace * s.Trace / lagcov.SquaredNorm(c)
		return nil
	})
	return dimension, err
}
