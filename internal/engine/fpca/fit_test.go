package fpca

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
)

// walks returns n random walks on p even points of [0, 1], with steps of one size and noise of another.
func walks(seed uint64, n, p int, step, noise float64) *dataset.Dataset {
	random := rand.New(rand.NewPCG(seed, 0))
	x := &dataset.Dataset{Kind: dataset.Curves, Grid: floats.Span(make([]float64, p), 0, 1), Values: array.New(n, p)}
	for i := range n {
		level := 0.0
		for j := range p {
			level += step * random.NormFloat64()
			x.Values.Set(i, j, level+noise*random.NormFloat64())
		}
	}
	return x
}

func BenchmarkAnalysis(b *testing.B) {
	for _, c := range []struct {
		n, p   int
		step   float64
		params string
	}{
		{50, 48, 1, `{"components": 3}`},
		{3650, 480, 1, `{"components": 3}`},
		{10000, 1440, 1, `{"components": 10}`},
		{10000, 1440, 1, `{}`},
		{10000, 1440, 0, `{"components": 10}`},
		{1000, 16384, 1, `{"components": 10}`},
	} {
		b.Run(fmt.Sprint(c), func(b *testing.B) {
			job := enginetest.Job{Analysis: Analysis, Inputs: engine.Inputs{"x": walks(1, c.n, c.p, c.step, 1)}, Params: c.params}
			request, _, err := job.Plan(b)
			for err == nil && b.Loop() {
				_, err = Analysis.Run(b.Context(), request)
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}
