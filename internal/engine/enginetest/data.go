package enginetest

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine/random"
	"github.com/loeve-fda/loeve/internal/format/wire"
)

// Data reads a dataset of tests/testdata/data by its name, such as "growth-girls".
func Data(t testing.TB, name string) *dataset.Dataset {
	t.Helper()
	_, here, _, _ := runtime.Caller(0)
	file, err := os.Open(filepath.Join(filepath.Dir(here), "../../../tests/testdata/data", name+".json"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	d, err := wire.ReadDataset(file, -1)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return d
}

// Noise returns n standard normal draws from one stream of a seed.
func Noise(seed int64, stream, n int) []float64 {
	draws := make([]float64, n)
	random.New(seed, stream).FillNormal(draws)
	return draws
}

// Scaled returns a copy of the values, times a factor.
func Scaled(factor float64, values []float64) []float64 {
	return floats.ScaleTo(make([]float64, len(values)), factor, values)
}
