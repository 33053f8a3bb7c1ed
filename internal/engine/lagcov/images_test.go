package lagcov

import (
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/random"
)

func TestImagesNeedNoCovariances(t *testing.T) {
	stream := random.New(1, 0)
	noise := func(rows, cols int) array.Matrix {
		m := array.New(rows, cols)
		stream.FillNormal(m.Data)
		return m
	}
	y, x, window := FromCoordinates(linalg.Of(noise(50, 7))), FromCoordinates(linalg.Of(noise(50, 9))), Window{Parzen, 20.5}
	frequencies := []float64{0, 0.7, 3}
	vectors := []linalg.Complex{{Re: noise(1, 9), Im: noise(1, 9)}, {Re: noise(3, 9), Im: noise(3, 9)}, {}}
	formed, err := Density(t.Context(), y, x, window)
	if err != nil {
		t.Fatal(err)
	}
	var images [2][]linalg.Complex
	for i, density := range []Imager{formed, unformedDensity{y, x, window}} {
		if images[i], err = density.Images(t.Context(), frequencies, vectors); err != nil {
			t.Fatal(err)
		}
	}
	for f, want := range images[0] {
		if got := images[1][f]; !floats.EqualApprox(got.Re.Data, want.Re.Data, 1e-13) || !floats.EqualApprox(got.Im.Data, want.Im.Data, 1e-13) {
			t.Errorf("images at frequency %v = %v, want %v", frequencies[f], got, want)
		}
	}
}
