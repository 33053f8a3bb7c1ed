package cluster

import (
	"fmt"
	"reflect"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/engine/curveset/curvetest"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
)

func TestTheSieveChangesNoMove(t *testing.T) {
	if !hasAVX2 {
		t.Skip("the sieve needs AVX2")
	}
	defer func() { hasAVX2 = true }()
	for seed := range int64(12) {
		x := curvetest.Walks(seed, 300, []int{3, 16, 40}[seed%3])
		floats.Scale([]float64{1, 1e7}[seed%2], x.Values.Row(5))
		partition := func(sieved bool) *Fit {
			hasAVX2 = sieved
			r, _ := enginetest.Run[Result](t, job(x, fmt.Sprintf(`{"clusters": %d, "restarts": 2, "seed": 1}`, 2+seed)))
			return r.Fit
		}
		if with, without := partition(true), partition(false); !reflect.DeepEqual(with, without) {
			t.Errorf("seed %d: the inertia is %v with the sieve, and %v without", seed, with.Inertia, without.Inertia)
		}
	}
}
