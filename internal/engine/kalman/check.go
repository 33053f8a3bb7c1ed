package kalman

import (
	"context"
	"fmt"
	"math"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/fault"
)

// largestOrder bounds the states and the rows of x, so that one step of the filter stays short.
const largestOrder = 400

func check(in engine.Shapes, p Params) error {
	x, controls, k := in.Of("x"), in.Of("controls"), p.Transition.Rows
	switch {
	case x.Rows > largestOrder:
		return fault.Input("x", "has %d rows, but they are the components of one observation, and %d is the most", x.Rows, largestOrder)
	case k > largestOrder:
		return fault.Param("transition", "has %d states, and %d is the most", k, largestOrder)
	case in.Has("controls") && p.Control.Count == 0:
		return fault.Param("control", "is required with the input controls, to say how they move the state")
	case !in.Has("controls") && p.Control.Count > 0:
		return fault.Input("controls", "is required with the parameter control: give one row for each of its columns")
	case p.InitialMean != nil && len(p.InitialMean) != k:
		return fault.Param("initial_mean", "has %s, but transition has %s", fault.Count(len(p.InitialMean), "value"), fault.Count(k, "state"))
	}
	for i, state := range p.Diffuse {
		if state >= k {
			return fault.Param(fmt.Sprintf("diffuse/%d", i), "is %d, but the states are numbered 0 to %d", state, k-1)
		}
	}
	for _, m := range p.matrices(x.Rows, controls.Rows) {
		if err := m.check(); err != nil {
			return err
		}
	}
	_, err := p.leads(x.Columns, x.Period, controls.Columns)
	return err
}

func (m named) check() error {
	switch {
	case m.Count == 0:
		return nil
	case m.ragged:
		return fault.Param(m.name, "has rows or matrices of different sizes, but its shape must be %d x %d: %s", m.rows, m.cols, m.shape)
	case m.Rows != m.rows || m.Cols != m.cols:
		return fault.Param(m.name, "has the shape %d x %d, but must be %d x %d: %s", m.Rows, m.Cols, m.rows, m.cols, m.shape)
	case !m.covariance:
		return nil
	}
	work := array.New(m.Rows, m.Cols)
	for t := range m.Count {
		if flaw := covarianceFlaw(m.Matrix(t), work); flaw != "" {
			if m.varies {
				m.name = fmt.Sprintf("%s/%d", m.name, t)
			}
			return fault.Param(m.name, "%s, so it is not a covariance: it must be symmetric and positive semidefinite", flaw)
		}
	}
	return nil
}

// covarianceFlaw judges the correlations, so that units do not matter, and forgives rounding in the eighth digit.
func covarianceFlaw(c, work array.Matrix) string {
	const rounding = 1e-7
	for i := range c.Rows {
		if c.At(i, i) < 0 {
			return fmt.Sprintf("has a negative variance in row %d", i)
		}
		work.Set(i, i, 1+rounding)
		for j := range i {
			scale := math.Sqrt(c.At(i, i)) * math.Sqrt(c.At(j, j))
			if math.Abs(c.At(i, j)-c.At(j, i)) > rounding*scale {
				return fmt.Sprintf("differs between row %d, column %d and its mirror image", i, j)
			}
			if work.Set(i, j, 0); c.At(i, j) != 0 {
				work.Set(i, j, c.At(i, j)/scale)
			}
		}
	}
	if _, err := linalg.CholeskyInPlace(context.Background(), work); err != nil {
		return "has a negative eigenvalue"
	}
	return ""
}
