package wire

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/tree"
)

func randomSeries(rows, cols int, decimals float64) *dataset.Dataset {
	r := rand.New(rand.NewPCG(1, 2))
	d := &dataset.Dataset{Kind: dataset.Series, Values: array.New(rows, cols)}
	for i := range d.Values.Data {
		d.Values.Data[i] = math.Round(10*r.NormFloat64()*math.Pow(10, decimals)) / math.Pow(10, decimals)
		if i%1000 == 999 {
			d.Values.Data[i] = math.NaN()
		}
	}
	return d
}

func TestLargeMatricesReadBackBitForBit(t *testing.T) {
	for _, shape := range [][2]int{{1, 100_000}, {100_000, 1}, {317, 331}} {
		want := randomSeries(shape[0], shape[1], 17)
		compact := written(t, want.Wire())
		var indented bytes.Buffer
		if err := json.Indent(&indented, compact, "", " "); err != nil {
			t.Fatal(err)
		}
		for _, text := range [][]byte{compact, indented.Bytes()} {
			for _, hint := range []int{-1, len(text), len(text) / 2, 3 * len(text)} {
				got, err := ReadDataset(iotest.HalfReader(bytes.NewReader(text)), int64(hint))
				if err != nil || got.Values.Rows != shape[0] || !bytes.Equal(tree.Bytes(got.Values.Data), tree.Bytes(want.Values.Data)) {
					t.Fatalf("shape %v, %d bytes, hint %d: the values changed, or %v", shape, len(text), hint, err)
				}
			}
		}
	}
}

func TestFaultsDeepInAMatrixHaveTheirPlace(t *testing.T) {
	const row = "[1.25,-2.5,3.125,null],\n"
	for _, before := range []int{smallWindow/len(row) - 1, smallWindow / len(row), 20_000, 60_000} {
		for bad, want := range map[string]refusal{
			`[1,2,3],`:     {fault.Invalid, "", "has 3 values"},
			`[1,2,"3",4],`: {fault.Invalid, "/2", "text"},
			`[1,,3,4],`:    {fault.Unreadable, "/1", fmt.Sprintf("line %d (byte %d)", before+1, 11+before*len(row)+4)},
		} {
			_, err := read(`{"values":[` + strings.Repeat(row, before) + bad + strings.Repeat(row, 10_000))
			want.pointer = fmt.Sprintf("#/values/%d%s", before, want.pointer)
			want.check(t, bad, err)
		}
	}
}

// What follows a matrix in the same window must not be taken for more of it.
func TestMatrixEndsWhereItEnds(t *testing.T) {
	x := written(t, randomSeries(200, 200, 4).Wire())
	_, inline, err := ReadJob(strings.NewReader(fmt.Sprintf(`{"inputs":{"x":%s,"y":%[1]s}}`, x)), int64(2*len(x)+22))
	if err != nil {
		t.Fatal(err)
	}
	for role, d := range inline {
		if !bytes.Equal(written(t, d.Wire()), x) {
			t.Errorf("%s changed", role)
		}
	}
}

func TestMemoryFollowsWhatArrives(t *testing.T) {
	d := randomSeries(1000, 1000, 2)
	text := written(t, d.Wire())
	const pooled = 6 << 20
	for hint, most := range map[int64]float64{int64(len(text)): 1.3, -1: 2.2, 1 << 40: 2.2} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		if _, err := ReadDataset(bytes.NewReader(text), hint); err != nil {
			t.Fatal(err)
		}
		runtime.ReadMemStats(&after)
		if used := float64(after.TotalAlloc - before.TotalAlloc); used > most*8*float64(len(d.Values.Data))+pooled {
			t.Errorf("hint %d: allocated %.0f bytes for %d numbers", hint, used, len(d.Values.Data))
		}
	}
}

func TestWriteAgreesWithEncodingJSON(t *testing.T) {
	const text = "a\"b\\<é>&\n\u2028\xff"
	quoted, _ := json.Marshal(text)
	got := written(t, tree.Object{
		{Name: text, Value: tree.List{nil, true, int64(-3), 1e-7, math.NaN(), math.Inf(1), text, json.RawMessage(`{"a": 1}`)}},
		{Name: "stack", Value: tree.Array{Shape: []int{2, 2, 1}, Data: []float64{1, 2, 3, math.NaN()}}},
		{Name: "empty", Value: tree.List{tree.Array{Shape: []int{2, 0}}, tree.Array{Shape: []int{0, 2}}, tree.Object{}}},
	})
	want := fmt.Sprintf(`{%s:[null,true,-3,1e-7,null,null,%[1]s,{"a": 1}],"stack":[[[1],[2]],[[3],[null]]],"empty":[[[],[]],[],{}]}`, quoted)
	if string(got) != want {
		t.Errorf("wrote %s\nwant  %s", got, want)
	}
}

func TestWriteStops(t *testing.T) {
	large := randomSeries(300, 300, 4).Wire()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Write(ctx, io.Discard, large); !errors.Is(err, context.Canceled) {
		t.Errorf("after a cancellation: %v", err)
	}
	r, w := io.Pipe()
	r.Close()
	if err := Write(t.Context(), w, large); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("on a closed pipe: %v", err)
	}
}

func bodies(b *testing.B, run func(b *testing.B, node tree.Object, text []byte)) {
	for name, d := range map[string]*dataset.Dataset{
		"small, 4 decimals": randomSeries(50, 48, 4), "small, 17 digits": randomSeries(50, 48, 17),
		"4 decimals": randomSeries(3650, 480, 4), "17 digits": randomSeries(3650, 480, 17),
	} {
		text := written(b, d.Wire())
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			run(b, d.Wire(), text)
		})
	}
}

func BenchmarkRead(b *testing.B) {
	bodies(b, func(b *testing.B, _ tree.Object, text []byte) {
		text = fmt.Appendf(nil, `{"analysis":"acf","inputs":{"x":%s},"params":{"lags":3}}`, text)
		for b.Loop() {
			if _, _, err := ReadJob(bytes.NewReader(text), int64(len(text))); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkWrite(b *testing.B) {
	bodies(b, func(b *testing.B, node tree.Object, _ []byte) {
		for b.Loop() {
			if err := Write(b.Context(), io.Discard, node); err != nil {
				b.Fatal(err)
			}
		}
	})
}
