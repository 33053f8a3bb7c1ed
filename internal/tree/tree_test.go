package tree

import (
	"bytes"
	"errors"
	"io"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/loeve-fda/loeve/internal/array"
)

type inner struct {
	Level float64 `json:"level"`
}

type sample struct {
	inner
	Name    string       `json:"name"`
	Count   int          `json:"count"`
	Seed    uint64       `json:"seed"`
	Done    bool         `json:"done"`
	Order   [3]int       `json:"order"`
	Rows    []int        `json:"rows"`
	Grid    []float64    `json:"grid"`
	Axes    [][]float64  `json:"axes"`
	Values  array.Matrix `json:"values"`
	Kernels array.Stack  `json:"kernels"`
	Parts   []inner      `json:"parts"`
	Absent  *inner       `json:"absent"`
	Unset   []string     `json:"unset,omitzero"`
	Hidden  int          `json:"-"`
}

func example() sample {
	return sample{
		inner: inner{0.95}, Name: "é", Count: -3, Seed: 1 << 52, Done: true, Order: [3]int{0, 1, 1}, Rows: []int{4, 2},
		Grid: []float64{1, math.Inf(1)}, Axes: [][]float64{{1}, {2, 3}}, Values: array.FromRows([][]float64{{1, 2}, {3, 4}}),
		Kernels: array.NewStack(2, 1, 3), Parts: []inner{{1}, {2}},
	}
}

func stored(t *testing.T, value any) []byte {
	t.Helper()
	var buffer bytes.Buffer
	blob := Blob(ObjectFrom(value))
	if _, err := blob.WriteTo(&buffer); err != nil || int64(buffer.Len()) != blob.Size() {
		t.Fatalf("wrote %d bytes of %d: %v", buffer.Len(), blob.Size(), err)
	}
	return buffer.Bytes()
}

func TestStructSurvivesStorage(t *testing.T) {
	object, err := Read(bytes.NewReader(stored(t, example())), nil)
	var got sample
	if err := errors.Join(err, Into(object, &got)); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(got, example()) {
		t.Errorf("got %+v\nwant %+v", got, example())
	}
	if object[0].Name != "level" || slices.ContainsFunc(object, func(f Field) bool { return f.Name == "unset" || f.Name == "Hidden" }) {
		t.Errorf("fields = %v", object)
	}
}

func TestReadSkipsUnwantedFields(t *testing.T) {
	value := example()
	value.Values = array.New(100, 100)
	data := stored(t, value)
	for name, r := range map[string]io.Reader{"seeking": bytes.NewReader(data), "streaming": bytes.NewBuffer(data)} {
		object, err := Read(r, func(name string) bool { return name == "parts" })
		if level, _ := Find(object, "parts.1.level"); err != nil || len(object) != 1 || level != 2.0 {
			t.Errorf("%s: got %v, %v", name, object, err)
		}
	}
}

func TestAnyDamageIsNoticed(t *testing.T) {
	data := stored(t, example())
	for i := range data {
		if _, err := Read(bytes.NewReader(data[:i]), nil); !errors.Is(err, ErrCorrupt) {
			t.Errorf("cut at byte %d: error = %v", i, err)
		}
		for bit := range 8 {
			changed := slices.Clone(data)
			changed[i] ^= 1 << bit
			if _, err := Read(bytes.NewReader(changed), nil); !errors.Is(err, ErrCorrupt) {
				t.Errorf("bit %d of byte %d flipped: error = %v", bit, i, err)
			}
		}
	}
}

func TestFind(t *testing.T) {
	root := From(example())
	for path, want := range map[string]any{"values.1.0": 3.0, "axes.1.1": 3.0, "name": "é", "values.2": nil, "parts.x": nil} {
		if got, found := Find(root, path); got != want || found != (want != nil) {
			t.Errorf("Find(%q) = %v, %t, want %v", path, got, found, want)
		}
	}
}
