package smooth

import (
	"encoding/json"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine/basis"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/engine/random"
	"github.com/loeve-fda/loeve/internal/tree"
)

func surfaces(n, p, q int, f func(s, t float64) float64) *dataset.Dataset {
	x := &dataset.Dataset{Kind: dataset.Surfaces, Axes: [][]float64{even(p), even(q)}, Values: array.New(n, p*q)}
	for cell := range x.Values.Data {
		x.Values.Data[cell] = f(x.Axes[0][cell/q%p], x.Axes[1][cell%q])
	}
	return x
}

// hills returns noisy surfaces that bend more along the first axis, with a share of their values missing.
func hills(n, p, q int, gaps float64) *dataset.Dataset {
	rng := random.New(3, 0)
	return surfaces(n, p, q, func(s, t float64) float64 {
		if rng.Float64() < gaps {
			return math.NaN()
		}
		return math.Sin(9*s)*math.Cos(2*t) + 0.2*rng.NormFloat64()
	})
}

// squareMesh returns a basis of n x n nodes on the unit square, in triangles of both orientations.
func squareMesh(n int) []byte {
	m, ticks := &basis.Mesh{}, even(n)
	for node := range n * n {
		m.Nodes = append(m.Nodes, [2]float64{ticks[node/n], ticks[node%n]})
		if node/n < n-1 && node%n < n-1 {
			m.Triangles = append(m.Triangles, [3]int{node, node + 1, node + n + 1}, [3]int{node, node + n, node + n + 1})
		}
	}
	text, _ := json.Marshal(basis.Spec{Type: basis.FiniteElement, Mesh: m})
	return text
}

func kronecker(scale float64, a, b array.Matrix) *mat.Dense {
	var product mat.Dense
	product.Kronecker(a.Dense(), b.Dense())
	product.Scale(scale, &product)
	return &product
}

func TestTensorMatchesTheNormalEquations(t *testing.T) {
	for _, specs := range []string{`{"size": 6}`, `[{"type": "fourier", "size": 5}, {"size": 7}]`, `[{"degree": 2}, {"type": "polynomial", "size": 3}]`} {
		x := hills(3, 9, 8, 0.02)
		r := smoothed(t, x, `{"basis": %s, "penalty": [0.01, 0.2]}`, specs)
		var b [2]basis.Basis
		if err := tree.Into(r.Basis, &b); err != nil {
			t.Fatal(err)
		}
		design := kronecker(1, b[0].Design(x.Axes[0], 0).Dense(), b[1].Design(x.Axes[1], 0).Dense())
		penalty := kronecker(0.01, b[0].Roughness(2), b[1].Gram())
		penalty.Add(penalty, kronecker(0.2, b[0].Gram(), b[1].Roughness(2)))
		for i := range x.Rows() {
			want, df := direct(t, design, penalty, x.Values.Row(i))
			enginetest.Close(t, specs, r.Coefficients.Row(i), want, 1e-9)
			enginetest.Close(t, specs+" df", r.DF[i:i+1], []float64{df}, 1e-9)
		}
	}
}

func TestPartialDerivative(t *testing.T) {
	x := surfaces(1, 5, 6, func(s, t float64) float64 { return 1 + s + 3*s*t })
	r := smoothed(t, x, `{"derivative": [1, 0], "grid": [2, [0.25, 0.5]]}`)
	enginetest.Close(t, "slopes", r.Values.Data, []float64{1.75, 2.5, 1.75, 2.5}, 1e-8)
}

func TestChosenPairMinimisesGCV(t *testing.T) {
	for _, x := range []*dataset.Dataset{hills(4, 20, 15, 0), hills(2, 20, 15, 0.1), hills(300, 12, 10, 0)} {
		best := smoothed(t, x, `{"basis": {"size": 9}}`)
		chosen := best.Penalty.(tree.Array).Data
		for _, factors := range [][2]float64{{0.7, 1}, {1.4, 1}, {1, 0.7}, {1, 1.4}, {0.7, 0.7}, {0.7, 1.4}} {
			if other := smoothed(t, x, `{"basis": {"size": 9}, "penalty": [%g, %g]}`, factors[0]*chosen[0], factors[1]*chosen[1]); other.GCV < best.GCV {
				t.Errorf("GCV is %g, but %g at %v times the penalties", best.GCV, other.GCV, factors)
			}
		}
	}
}

// With data at the nodes of one right triangle, the system is I + λ K for the stiffness matrix
// K = [2 -1 -1; -1 1 0; -1 0 1] / 2, whose eigenvalues are 0, 1/2 and 3/2.
func TestOneTriangle(t *testing.T) {
	x := surfaces(1, 2, 2, func(s, t float64) float64 { return s - t })
	r, done := enginetest.Run[Result](t, job(x, `{"penalty": 2, "basis": {"type": "finite_element", "mesh": {"nodes": [[1, 0], [0, 0], [0, 1]], "triangles": [[0, 1, 2]]}}}`))
	enginetest.Close(t, "coefficients", r.Coefficients.Data, []float64{0.5, 0, -0.5}, 1e-14)
	enginetest.Close(t, "values", r.Values.Data, []float64{0, -0.5, 0.5, math.NaN()}, 1e-14)
	enginetest.Close(t, "df", r.DF, []float64{1 + 0.5 + 0.25}, 1e-14)
	if !done.Warned("off_mesh") {
		t.Errorf("warnings = %v", done.Warnings)
	}
}

func TestMeshFillsAPlaneAndChoosesByGCV(t *testing.T) {
	plane := func(s, t float64) float64 { return 2 + s - 3*t }
	x := surfaces(1, 11, 14, plane)
	x.Values.Data[40] = math.NaN()
	r := smoothed(t, x, `{"basis": %s, "penalty": 0, "grid": 7}`, squareMesh(4))
	enginetest.Close(t, "plane", r.Values.Data, surfaces(1, 7, 7, plane).Values.Data, 1e-12)

	x = hills(30, 20, 20, 0.001)
	best := smoothed(t, x, `{"basis": %s}`, squareMesh(8))
	for _, factor := range []float64{0.9, 1.1} {
		if other := smoothed(t, x, `{"basis": %s, "penalty": %g}`, squareMesh(8), factor*best.Penalty.(float64)); other.GCV < best.GCV {
			t.Errorf("GCV is %g, but %g at %g times the penalty", best.GCV, other.GCV, factor)
		}
	}
}

func TestSurfaceRefusals(t *testing.T) {
	x := hills(1, 5, 5, 0)
	for triangles, word := range map[string]string{
		`[[0, 1, 2], [1, 2, 3], [0, 4, 3]]`:            "degenerate",
		`[[0, 1, 2], [1, 2, 3], [0, 1, 1]]`:            "degenerate",
		`[[0, 1, 2], [1, 2, 3], [0, 4, 1]]`:            "0 and 2 overlap",
		`[[0, 1, 4], [2, 3, 4], [0, 2, 4], [4, 1, 0]]`: "0 and 3 overlap",
		`[[0, 1, 2], [1, 2, 3]]`:                       "node 4",
		`[[0, 1, 5]]`:                                  "numbered 0 to 4",
	} {
		enginetest.Refused(t, job(x, `{"basis": {"type": "finite_element", "mesh": {"nodes": [[0, 0], [0, 1], [1, 0], [1, 1], [0.5, 0.5]], "triangles": %s}}}`, triangles), word)
	}
	enginetest.Refused(t, job(x, `{"basis": {"type": "finite_element", "mesh": {"nodes": [[5, 5], [5, 6], [6, 5]], "triangles": [[0, 1, 2]]}}}`), "covers no point")
	enginetest.Refused(t, job(x, `{"basis": %s, "penalty": 0}`, squareMesh(9)), "do not determine")
	enginetest.Refused(t, job(x, `{"basis": %s, "derivative": 1}`, squareMesh(2)), "derivative")
	enginetest.Refused(t, job(x, `{"basis": %s, "penalty_order": 2}`, squareMesh(2)), "penalty_order")
	enginetest.Refused(t, job(x, `{"basis": %s, "penalty": [1, 1]}`, squareMesh(2)), "is a pair")
	enginetest.Refused(t, job(x, `{"basis": [{}, {"size": 2}]}`), "basis/1/size")
	enginetest.Refused(t, job(x, `{"basis": {"size": 2000}}`), "lower the sizes")
	enginetest.Refused(t, job(x, `{"penalty": 1e30}`), "params/penalty")
	enginetest.Refused(t, job(x, `{"grid": [0, 0.5, 1]}`), "each of the two axes")
	enginetest.Refused(t, job(x, `{"grid": [1, 5]}`), "a count from 2")
}
