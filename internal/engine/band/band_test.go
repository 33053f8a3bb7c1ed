package band

import (
	"fmt"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/engine/random"
)

const size = 20

func randomRows(seed int64, count, width int) Rows {
	a := NewRows(count, size, width)
	random.New(seed, 0).FillNormal(a.Runs.Data)
	for i := range a.First {
		a.First[i] = i * (size - width + 1) / count
	}
	return a
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestProductsMatchDenseOnes(t *testing.T) {
	for _, width := range []int{1, cubic, 13, size} {
		a, x, y := randomRows(1, 50, width), array.New(5, size), array.New(5, 50)
		random.New(2, 0).FillNormal(x.Data)
		var forth, back, cross mat.Dense
		forth.Mul(x.Dense(), a.Dense().Dense().T())
		back.Mul(&forth, a.Dense().Dense())
		cross.Mul(a.Dense().Dense().T(), a.Dense().Dense())
		must(t, a.Apply(t.Context(), y, x))
		must(t, a.ApplyT(t.Context(), x, y))
		reduced, err := a.Reduce(t.Context())
		must(t, err)
		enginetest.Close(t, fmt.Sprint("products at width ", width), x.Data, back.RawMatrix().Data, 1e-13)
		enginetest.Close(t, fmt.Sprint("cross-products at width ", width), reduced.Cross().Dense().Data, cross.RawMatrix().Data, 1e-13)
	}
}

func TestBothFactorisationsMatchADenseInverse(t *testing.T) {
	for _, width := range []int{1, cubic, 13, size} {
		a, b := randomRows(1, 60, width), randomRows(2, 25, width)
		var want mat.Dense
		want.Scale(3, b.Cross().Dense().Dense())
		want.Add(&want, a.Cross().Dense().Dense())
		must(t, want.Inverse(&want))
		merged, decomposed := NewFactor(size, width), NewFactor(size, width)
		must(t, merged.Merge(t.Context(), a, 3, b))
		must(t, decomposed.Decompose(t.Context(), a.Cross(), []float64{3}, []Symmetric{b.Cross()}))
		for _, f := range []*Factor{merged, decomposed} {
			inverse := NewSymmetric(size, width)
			must(t, f.Inverse(t.Context(), inverse))
			byRoots := NewSymmetric(size, width)
			f.InverseByRoots(byRoots)
			enginetest.Close(t, fmt.Sprint("inverse by roots at width ", width), byRoots.Upper.Data, inverse.Upper.Data, 1e-11)
			for i := range size {
				column, end := make([]float64, size), min(i+width, size)
				column[i] = 1
				f.Solve(column)
				enginetest.Close(t, fmt.Sprint("solution at width ", width), column, want.RawRowView(i), 1e-11)
				enginetest.Close(t, fmt.Sprint("inverse at width ", width), inverse.Upper.Row(i)[:end-i], column[i:end], 1e-11)
			}
		}
	}
}
