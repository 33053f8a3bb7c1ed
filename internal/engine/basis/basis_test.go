package basis

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate"
	"gonum.org/v1/gonum/mat"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/tree"
)

var samples = []Spec{
	{Size: 9},
	{Degree: new(5), Knots: []float64{0, 0.5, 1, 3, 4}},
	{Type: Fourier, Size: 7},
	{Type: Fourier, Size: 7, Period: 1.7},
	{Type: Fourier, Size: 5, Period: 9},
	{Type: Polynomial, Size: 6},
}

func even(lo, hi float64, n int) []float64 { return floats.Span(make([]float64, n), lo, hi) }

func mustNew(t *testing.T, spec Spec, times ...float64) Basis {
	t.Helper()
	b, err := New(&spec, times)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestClosedForms(t *testing.T) {
	cubic := mustNew(t, Spec{Size: 4}, 0, 1)
	enginetest.Close(t, "Bernstein", cubic.Functions([]float64{0.25}).Data, []float64{27. / 64, 27. / 64, 9. / 64, 1. / 64}, 1e-15)
	hats := mustNew(t, Spec{Type: FiniteElement, Knots: []float64{0, 1, 3}}, 0, 3)
	enginetest.Close(t, "stiffness", hats.Roughness(1).Data, []float64{1, -1, 0, -1, 1.5, -0.5, 0, -0.5, 0.5}, 1e-15)
	enginetest.Close(t, "mass", hats.Gram().Data, []float64{1. / 3, 1. / 6, 0, 1. / 6, 1, 1. / 3, 0, 1. / 3, 2. / 3}, 1e-15)
	waves := mustNew(t, Spec{Type: Fourier, Size: 3}, 1, 3)
	enginetest.Close(t, "waves", waves.Functions([]float64{1.5}).Data, []float64{math.Sqrt(0.5), 1, 0}, 1e-15)
	legendre := mustNew(t, Spec{Type: Polynomial, Size: 3}, 2, 3)
	enginetest.Close(t, "Legendre", legendre.Functions([]float64{3}).Data, []float64{1, math.Sqrt(3), math.Sqrt(5)}, 1e-15)
}

func TestDerivativesMatchDifferences(t *testing.T) {
	const h = 1e-6
	for _, spec := range samples {
		b := mustNew(t, spec, 0, 4)
		for m := range 3 {
			near := b.Design([]float64{1.1 - h, 1.1 + h}, m).Dense()
			slope := floats.SubTo(make([]float64, b.Size), near.Row(1), near.Row(0))
			floats.Scale(1/(2*h), slope)
			enginetest.Close(t, fmt.Sprint(spec, m), b.Design([]float64{1.1}, m+1).Dense().Data, slope, 1e-8)
		}
	}
}

func TestRoughnessMatchesSimpson(t *testing.T) {
	fine := even(0, 4, 4801)
	for _, spec := range samples {
		b := mustNew(t, spec, 0, 4)
		for m := range 3 {
			f, want := b.Design(fine, m).Dense().Transpose(), array.New(b.Size, b.Size)
			for k := range want.Data {
				want.Data[k] = integrate.Simpsons(fine, floats.MulTo(make([]float64, len(fine)), f.Row(k/b.Size), f.Row(k%b.Size)))
			}
			enginetest.Close(t, fmt.Sprint(spec, m), b.Roughness(m).Data, want.Data, 1e-9)
		}
	}
}

func TestOffsetsCostNothing(t *testing.T) {
	for _, spec := range []Spec{{Size: 10}, {Type: Fourier, Size: 5}, {Type: Polynomial, Size: 5}} {
		near, far := mustNew(t, spec, 0, 1), mustNew(t, spec, 1.7e9, 1.7e9+1)
		enginetest.Close(t, "roughness", far.Roughness(2).Data, near.Roughness(2).Data, 0)
		enginetest.Close(t, "values", far.Functions([]float64{1.7e9 + 0.375}).Data, near.Functions([]float64{0.375}).Data, 0)
	}
}

func TestAnyGridDeterminesItsDefault(t *testing.T) {
	for _, p := range []int{2, 3, 4, 5, 31, 64, 65, 66, 100, 1000} {
		for _, spec := range []*Spec{nil, {Degree: new(0)}, {Degree: new(2)}, {Type: FiniteElement}, {Type: Polynomial}} {
			grid := even(0, 1, p)
			floats.Mul(grid, grid)
			b, err := OnGrid(spec, grid)
			if err != nil {
				t.Fatal(err)
			}
			projector, err := b.Projector(t.Context(), grid)
			if err != nil || b.Size > spec.MostSize(p) {
				t.Fatalf("%d points, %+v: size %d, %v", p, spec, b.Size, err)
			}
			var product mat.Dense
			product.Mul(projector.Dense(), b.Functions(grid).Dense().T())
			if !mat.EqualApprox(&product, mat.NewDiagDense(b.Size, even(1, 1, b.Size)), 1e-9) {
				t.Errorf("%d points, %+v: the projector does not undo the design", p, spec)
			}
		}
	}
}

func TestATimeAllButAtAnEndMakesNoKnot(t *testing.T) {
	for _, times := range [][]float64{{-1e-17, 0.1, 0.2, math.Nextafter(0.3, 1)}, {1e-9, 0.1, 0.2, math.Nextafter(0.3, 0), 0.3}} {
		b, err := New(&Spec{Domain: []float64{0, 0.3}}, times)
		enginetest.Close(t, "knots", enginetest.Must(b, err).Knots, []float64{0, 0.1, 0.2, 0.3}, 0)
	}
}

func TestBasisSurvivesStorage(t *testing.T) {
	b := mustNew(t, Spec{Degree: new(2)}, 0, 1, 5, 7)
	var stored Basis
	if err := tree.Into(tree.From(b), &stored); err != nil {
		t.Fatal(err)
	}
	enginetest.Close(t, "Gram", mustNew(t, stored.Spec, 0, 7).Gram().Data, b.Gram().Data, 0)
}

func TestRefusals(t *testing.T) {
	grid := even(0, 24, 100)
	for want, spec := range map[string]Spec{
		"size: is 4":         {Type: Fourier, Size: 4},
		"size: is 3":         {Size: 3},
		"size: is 9":         {Size: 9, Knots: []float64{0, 24}},
		"size: gives 101":    {Size: 101},
		"size: gives 61":     {Type: Fourier, Size: 61, Period: 48},
		"size: gives 20":     {Size: 20, Domain: []float64{0, 48}},
		"knots: must":        {Knots: []float64{0, 3, 3, 24}},
		"knots: covers":      {Knots: []float64{0, 23}},
		"knots: are only":    {Type: Fourier, Knots: []float64{0, 24}},
		"domain: is [24 0]":  {Domain: []float64{24, 0}},
		"domain: is [-1 24]": {Domain: []float64{-1, 24}, Knots: []float64{0, 24}},
		"period":             {Period: 2},
		"degree":             {Type: Polynomial, Degree: new(2)},
		"mesh":               {Mesh: &Mesh{}},
	} {
		b, err := OnGrid(&spec, grid)
		if err == nil {
			_, err = b.Projector(t.Context(), grid)
		}
		if err == nil || !strings.Contains(err.Error(), "#/params/basis/"+want) {
			t.Errorf("%+v: error = %v, want %q", spec, err, want)
		}
	}
}
