package simulate

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/acf"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// autoregression draws a stationary AR(p) process with unit innovations. Value k < p follows from
// those before it by the best predictor of order k, with that predictor's error.
type autoregression struct {
	predictors [][]float64 // by order, each with lag 1 first
	sd         []float64
}

// newAutoregression runs the Durbin-Levinson recursion backwards. The last coefficient at each
// order is a partial autocorrelation κ, and the process is stationary just if every |κ| < 1.
//
// Reference: Brockwell and Davis (1991), Time Series: Theory and Methods, section 5.2.
func newAutoregression(ar []float64) (autoregression, error) {
	const leastMargin = 1e-10 // 0.7 and 0.3 are a unit root, however they round
	order := len(ar)
	a := autoregression{make([][]float64, order+1), make([]float64, order+1)}
	a.predictors[order], a.sd[order] = ar, 1
	for k := order; k > 0; k-- {
		higher := a.predictors[k]
		partial := higher[k-1]
		unexplained := (1 - partial) * (1 + partial)
		if !(unexplained > leastMargin) {
			return a, fault.Param("ar", "has no stationary law, since 1 - ar[0] z - ar[1] z^2 - ... has a root on or inside the unit circle: "+
				"use smaller coefficients, and differences for a unit root")
		}
		lower := slices.Clone(higher)
		acf.StepDown(lower)
		a.predictors[k-1], a.sd[k-1] = lower[:k-1], a.sd[k]/math.Sqrt(unexplained)
	}
	return a, nil
}

// filter turns normals lo to hi-1 of u into values of the process.
func (a autoregression) filter(u []float64, lo, hi int) {
	order := len(a.sd) - 1
	for ; lo < min(order, hi); lo++ {
		u[lo] *= a.sd[lo]
		for l, coefficient := range a.predictors[lo] {
			u[lo] += coefficient * u[lo-1-l]
		}
	}
	if order > 0 && lo < hi {
		recur(a.predictors[order], u[:hi], lo)
	}
}

// recur adds Σₗ ar[l] u[t−1−l] to u[t], for each t from lo on. The two newest values stay in
// registers and the newest is added last, so that a step waits as little as it can for the one before.
func recur(ar, u []float64, lo int) {
	var second, beforeLast float64
	first, last := ar[0], u[lo-1]
	if len(ar) > 1 {
		second, beforeLast = ar[1], u[lo-2]
	}
	for t := lo; t < len(u); t++ {
		sum := u[t]
		for l := len(ar) - 1; l >= 2; l-- {
			sum += ar[l] * u[t-1-l]
		}
		last, beforeLast = sum+second*beforeLast+first*last, last
		u[t] = last
	}
}

// drawSeries draws ARIMA series. Filters commute, so w = θ(B) u for the autoregression u, of which
// q more values are drawn: then w is stationary from its first value.
func drawSeries(ctx context.Context, p Params) (array.Matrix, error) {
	if p.Process == randomWalk {
		p.Differences = 1
	}
	ar, err := newAutoregression(p.AR)
	if err != nil {
		return array.Matrix{}, err
	}
	rows, length := p.size()
	u, err := normals(ctx, p.Seed, forProcess, rows, length+len(p.MA))
	if err != nil {
		return u, err
	}
	together := 1 + chunk/u.Cols
	tasks := (rows + together - 1) / together
	step := engine.Steps(ctx, tasks)
	scratch := func() []float64 { return make([]float64, min(chunk+len(p.AR), length)) }
	err = parallel.ForWith(ctx, tasks, scratch, func(work []float64, task int) (err error) {
		defer step()
		for i := task * together; i < min((task+1)*together, rows) && err == nil; i++ {
			err = filterRow(ctx, &p, ar, u.Row(i), work)
		}
		return err
	})
	for i := 1; i < rows && u.Cols > length; i++ {
		copy(u.Data[i*length:], u.Row(i)[:length])
	}
	return array.Matrix{Rows: rows, Cols: length, Data: u.Data[:rows*length]}, err
}

// filterRow turns a row of normals into a series, which it leaves at the front of the row.
// Work has room for the values that one chunk completes.
func filterRow(ctx context.Context, p *Params, ar autoregression, u, work []float64) error {
	q, order := len(p.MA), len(p.AR)
	sums := make([]float64, p.Differences)
	done := 0
	for lo := 0; lo < len(u); lo += chunk {
		if lo > 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		hi := min(lo+chunk, len(u))
		ar.filter(u, lo, hi)
		ready := hi - q
		if hi < len(u) {
			ready -= order // the autoregression still needs these
		}
		if ready <= done {
			continue
		}
		w := append(work[:0], u[done+q:ready+q]...)
		for l, coefficient := range p.MA {
			linalg.Axpy(coefficient, u[done+q-1-l:][:len(w)], w)
		}
		values := floats.ScaleTo(u[done:ready], p.Sigma, w)
		if p.Drift != 0 {
			floats.AddConst(p.Drift, values)
		}
		for d := range sums {
			values[0] += sums[d]
			sums[d] = floats.CumSum(values, values)[len(values)-1]
		}
		done = ready
	}
	return nil
}
