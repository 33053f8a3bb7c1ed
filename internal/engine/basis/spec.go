// Package basis represents functions of one variable by B-splines, Fourier series, Legendre
// polynomials or hat functions. Times are measured from the start of the domain before any
// arithmetic, so a large offset costs no accuracy. Start with [New] or [OnGrid].
package basis

import (
	"cmp"
	"slices"

	"github.com/loeve-fda/loeve/internal/fault"
)

// The types of basis.
const (
	BSpline       = "bspline"
	Fourier       = "fourier"
	Polynomial    = "polynomial"
	FiniteElement = "finite_element"
)

// Spec is the parameter basis, as the schema Basis has checked it. The zero value asks for the defaults.
type Spec struct {
	Type   string    `json:"type"`
	Size   int       `json:"size,omitzero"`
	Domain []float64 `json:"domain,omitzero"`
	Degree *int      `json:"degree,omitzero"`
	Knots  []float64 `json:"knots,omitzero"`
	Period float64   `json:"period,omitzero"`
	Mesh   *Mesh     `json:"mesh,omitzero"`

	// Param is where faults point, below params. Empty means "basis".
	Param string `json:"-"`
}

// Mesh is a triangulation of part of the plane.
type Mesh struct {
	Nodes     [][2]float64 `json:"nodes"`
	Triangles [][3]int     `json:"triangles"`
}

const (
	defaultDegree         = 3
	defaultKnots          = 100
	defaultFourierSize    = 65
	defaultPolynomialSize = 10
	mostGlobalSize        = 1001 // of bases whose matrices are dense
	determinedSize        = 64
)

// Fault returns a fault at a field of the parameter, or at all of it if field is empty.
func (s Spec) Fault(field, format string, args ...any) error {
	at := cmp.Or(s.Param, "basis")
	if field != "" {
		at += "/" + field
	}
	return fault.Param(at, format, args...)
}

func (s Spec) kind() string { return cmp.Or(s.Type, BSpline) }

func (s Spec) piecewise() bool { return s.kind() == BSpline || s.kind() == FiniteElement }

// degree returns the degree of the pieces of a piecewise basis.
func (s Spec) degree() int {
	switch {
	case s.kind() == FiniteElement:
		return 1
	case s.Degree != nil:
		return *s.Degree
	}
	return defaultDegree
}

// Check refuses a basis for curves whose settings contradict each other. A nil Spec passes.
func (s *Spec) Check() error {
	switch {
	case s == nil:
		return nil
	case s.Mesh != nil:
		return s.Fault("mesh", "is only for smoothing surfaces, as the one basis: give knots or size")
	case s.Degree != nil && s.kind() != BSpline && *s.Degree != defaultDegree:
		return s.Fault("degree", "is only for the type bspline: leave it out")
	case s.Period != 0 && s.kind() != Fourier:
		return s.Fault("period", "is only for the type fourier: leave it out")
	case s.Knots != nil && !s.piecewise():
		return s.Fault("knots", "are only for the types bspline and finite_element: give size")
	case s.Domain != nil && s.Domain[0] >= s.Domain[1]:
		return s.Fault("domain", "is %v, but must end after it starts", s.Domain)
	case s.kind() == Fourier && s.Size > 0 && s.Size%2 == 0:
		return s.Fault("size", "is %d, but a fourier basis has a constant and pairs of waves: give %d or %d", s.Size, s.Size-1, s.Size+1)
	case !s.piecewise() && s.Size > mostGlobalSize:
		return s.Fault("size", "is %d, but a %s basis may have %d functions at most: lower it, or use bspline", s.Size, s.kind(), mostGlobalSize)
	case s.piecewise() && s.Size > 0 && s.Size <= s.degree():
		return s.Fault("size", "is %d, but pieces of degree %d need at least %d", s.Size, s.degree(), s.degree()+1)
	case s.Knots != nil:
		return s.checkKnots()
	}
	return nil
}

func (s Spec) checkKnots() error {
	ends := []float64{s.Knots[0], s.Knots[len(s.Knots)-1]}
	switch i, size := firstNotRising(s.Knots), len(s.Knots)+s.degree()-1; {
	case i > 0:
		return s.Fault("knots", "must increase, but %v follows %v: give each breakpoint once", s.Knots[i], s.Knots[i-1])
	case s.Size > 0 && s.Size != size:
		return s.Fault("size", "is %d, but these knots give %d functions: leave it out", s.Size, size)
	case s.Domain != nil && !slices.Equal(s.Domain, ends):
		return s.Fault("domain", "is %v, but the knots run over %v: include both ends in knots, or leave domain out", s.Domain, ends)
	}
	return nil
}

// firstNotRising returns the index of the first value that is not above the one before, or 0.
func firstNotRising(values []float64) int {
	for i := 1; i < len(values); i++ {
		if values[i] <= values[i-1] {
			return i
		}
	}
	return 0
}

// MostSize bounds the size of the basis for so many distinct times, for estimates of memory.
// The Spec may be nil.
func (s *Spec) MostSize(times int) int {
	switch {
	case s == nil:
		return Spec{}.sizeFor(times)
	case s.Size > 0:
		return s.Size
	case s.Knots != nil:
		return len(s.Knots) + s.degree() - 1
	}
	return s.sizeFor(times)
}

// sizeFor returns the default size for so many distinct times.
func (s Spec) sizeFor(times int) int {
	switch s.kind() {
	case Fourier: // the two ends of a period count as one time
		return min(defaultFourierSize, max(times-2, 0)|1)
	case Polynomial:
		return min(defaultPolynomialSize, times)
	}
	return min(defaultKnots, times+2) + s.degree() - 1
}

// MostWidth is [Spec.MostSize] for [Basis.Width].
func (s Spec) MostWidth(times int) int {
	if s.piecewise() {
		return s.degree() + 1
	}
	return s.MostSize(times)
}
