package export

import (
	"bytes"
	"context"
	"io"
	"math"
	"math/rand/v2"
	"net/url"
	"reflect"
	"strings"
	"testing"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/table"
	"github.com/loeve-fda/loeve/internal/format/wire"
	"github.com/loeve-fda/loeve/internal/tree"
)

type format func(context.Context, io.Writer, *Table) error

func written(t testing.TB, write format, d *dataset.Dataset) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := write(t.Context(), &file, Of(d)); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func parsed(t *testing.T, text string) *dataset.Dataset {
	t.Helper()
	d, err := wire.ReadDataset(strings.NewReader(text), -1)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func readBack(t *testing.T, write format, d *dataset.Dataset, options string) *dataset.Dataset {
	t.Helper()
	file := written(t, write, d)
	query, _ := url.ParseQuery(options)
	source := table.Source{Body: bytes.NewReader(file), Size: int64(len(file)), Limit: 1 << 30, MaxCells: 1 << 30}
	reading, err := table.Read(t.Context(), source, query)
	if err != nil {
		t.Fatalf("%v, in\n%.300s", err, file)
	}
	return reading.Dataset
}

func sameBits(a, b []float64) bool { return bytes.Equal(tree.Bytes(a), tree.Bytes(b)) }

func TestLayouts(t *testing.T) {
	for text, want := range map[string]string{
		`{"kind":"curves","grid":[-1,0.5],"values":[[1,null],[3,4]],"labels":["a","b"]}`:                  "id,label,-1,0.5\n0,a,1,NA\n1,b,3,4\n",
		`{"kind":"surfaces","axes":[[0,1],[2,3]],"values":[[1,2,3,4]],"ids":["a"]}`:                       "id,s,2,3\na,0,1,2\na,1,3,4\n",
		`{"kind":"sparse_curves","curves":[{"id":"a","t":[1,2],"y":[3,4]},{"id":"b","t":[5],"y":[6]}]}`:   "id,t,y\na,1,3\na,2,4\nb,5,6\n",
		`{"kind":"series","values":[[1,2]]}`:                                                              "value\n1\n2\n",
		`{"kind":"series","values":[[1,2],[3,4]],"time":["2025-01-01","2025-02-01"]}`:                     "time,series_0,series_1\n2025-01-01,1,3\n2025-02-01,2,4\n",
		`{"kind":"series","values":[[1],[2],[3],[4],[5],[6]],"ids":["=1+1","-2","@a","'b","c,\"d"," e"]}`: "'=1+1,'-2,'@a,''b,\"c,\"\"d\",\" e\"\n1,2,3,4,5,6\n",
	} {
		if got := written(t, CSV, parsed(t, text)); string(got) != want {
			t.Errorf("%s gives\n%swant\n%s", text, got, want)
		}
	}
}

// hardCurves has numbers of every size, a row and a column of nulls, and ids that invite a misreading.
func hardCurves() *dataset.Dataset {
	r := rand.New(rand.NewPCG(1, 2))
	d := &dataset.Dataset{Kind: dataset.Curves, Grid: []float64{-1e21, -0.1, 0, 1e-7, 1.0 / 3, 1234.567, 2e22}}
	d.IDs = []string{"=SUM(A1)", "+1", "-1", "@a", "\tb", "'c", "007", "7", "a,b", `"q"`, "x;y", "two\nlines", "é", "last"}
	d.Values = array.New(len(d.IDs), len(d.Grid))
	for i := range d.Values.Data {
		d.Values.Data[i] = r.NormFloat64() * math.Pow10(r.IntN(600)-310)
		if i%len(d.Grid) == 2 || i/len(d.Grid) == len(d.IDs)-1 {
			d.Values.Data[i] = math.NaN()
		}
	}
	d.Values.Data[0] = math.Copysign(0, -1)
	return d
}

func TestCSVReadsBackBitForBit(t *testing.T) {
	for name, tc := range map[string]struct {
		d       *dataset.Dataset
		options string
	}{
		"hard curves":     {hardCurves(), ""},
		"labelled curves": {enginetest.Data(t, "groups-growth").Pick([]int{0, 92, 5}), "labels=label"},
		"several chunks":  {enginetest.Data(t, "weather-temperature"), ""},
		"sparse curves":   {enginetest.Data(t, "sim-curves-sparse"), ""},
		"one series":      {parsed(t, `{"kind":"series","ids":["flow"],"values":[[null,1.234,null,0.1,null]]}`), ""},
		"dated series":    {parsed(t, `{"kind":"series","ids":["a","=b"],"time":["2025-01-01","2025-02-01"],"period":12,"values":[[1,null],[3,4]]}`), ""},
		"variables":       {parsed(t, `{"kind":"series","ids":["a","b"],"values":[[1,null,2],[3,null,4]]}`), "layout=series"},
	} {
		t.Run(name, func(t *testing.T) {
			got, want := readBack(t, CSV, tc.d, tc.options), tc.d
			if got.Kind != want.Kind || got.Period != want.Period || !reflect.DeepEqual(got.Names, want.Names) || !reflect.DeepEqual(got.Time, want.Time) {
				t.Errorf("read back as %s %d %q %v, want %s %d %q %v", got.Kind, got.Period, got.Names, got.Time, want.Kind, want.Period, want.Names, want.Time)
			}
			if !sameBits(got.Grid, want.Grid) || !sameBits(got.Values.Data, want.Values.Data) || !reflect.DeepEqual(got.Points, want.Points) {
				t.Error("the numbers changed")
			}
		})
	}
}

func TestNPYReadsBackBitForBit(t *testing.T) {
	for name, options := range map[string]string{
		"curves-growth-boys-gaps": "", "sim-curves-surfaces": "", "series-nile-gaps": "", "series-seatbelts-covariates": "layout=series",
	} {
		t.Run(name, func(t *testing.T) {
			want := enginetest.Data(t, name)
			if got := readBack(t, NPY, want, options); got.Kind != want.Kind || got.Rows() != want.Rows() || !sameBits(got.Values.Data, want.Values.Data) {
				t.Errorf("read back as %d %s, or with other numbers", got.Rows(), got.Kind)
			}
		})
	}
}

func TestNPYHeader(t *testing.T) {
	file := written(t, NPY, parsed(t, `{"kind":"series","values":[[1,2,3],[4,5,6]]}`))
	const want = "\x93NUMPY\x01\x00\x76\x00{'descr': '<f8', 'fortran_order': True, 'shape': (3,2,), }"
	if !bytes.HasPrefix(file, []byte(want)) || len(file) != 128+6*8 || file[127] != '\n' {
		t.Errorf("wrote %q", file)
	}
}

func TestNPYRefusesTextAlone(t *testing.T) {
	var file bytes.Buffer
	err := NPY(t.Context(), &file, &Table{Axes: []Axis{{Len: 1}, {}}, Beside: []Axis{TextAxis("class", []string{"a"})}})
	if !fault.Is(err, fault.Invalid) || file.Len() > 0 {
		t.Errorf("wrote %d bytes, with the error %v", file.Len(), err)
	}
}
