package crossfit

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/curveset/curvetest"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/engine/folds"
)

func TestTrainMatchesStartingOver(t *testing.T) {
	x, y, wild := curvetest.Walks(1, 23, 5).Values, curvetest.Walks(2, 23, 3).Values, curvetest.Walks(3, 23, 5).Values
	wild.Set(4, 1, 1e9)
	for name, pair := range map[string][2]array.Matrix{"own": {x, x}, "cross": {x, y}, "one wild value": {wild, wild}, "wild response": {x, wild}} {
		products, err := NewProducts(t.Context(), pair[0], pair[1])
		if err != nil {
			t.Fatal(err)
		}
		for _, fold := range folds.Modulo(23, 5) {
			got, err := products.Train(t.Context(), fold)
			want, other := momentsOf(t.Context(), pair[0].Pick(fold.Train), pair[1].Pick(fold.Train))
			if err != nil || other != nil {
				t.Fatal(err, other)
			}
			enginetest.Close(t, name+": mean", got.YMean, want.YMean, 1e-13)
			enginetest.Close(t, name+": covariance", got.Covariance.Data, want.Covariance.Data, 1e-13)
		}
	}
}

func TestCompactKeepsDistances(t *testing.T) {
	x := curvetest.Walks(1, 6, 30).Values
	sample, err := Compact(t.Context(), x, array.Ones(30))
	if err != nil || sample.Values.Cols != 5 {
		t.Fatalf("got %d coordinates and the error %v, want 5", sample.Values.Cols, err)
	}
	var got, want []float64
	for i := 1; i < x.Rows; i++ {
		got, want = append(got, floats.Distance(sample.Values.Row(i), sample.Values.Row(0), 2)), append(want, floats.Distance(x.Row(i), x.Row(0), 2))
	}
	enginetest.Close(t, "distances", got, want, 1e-12)
}

func TestBestPenaltyFindsTheDeeperOfTwoMinima(t *testing.T) {
	best, err := BestPenalty(t.Context(), func(penalty float64) (float64, error) {
		u := math.Log10(penalty)
		return min((u-1)*(u-1)+0.5, (u+4.2)*(u+4.2)), nil
	}, 1e-8, 1e3)
	if err != nil {
		t.Fatal(err)
	}
	enginetest.Close(t, "penalty", []float64{best.X}, []float64{math.Pow(10, -4.2)}, 0.01)
}
