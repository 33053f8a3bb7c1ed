package enginetest

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/loeve-fda/loeve/internal/dataset"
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
