package number

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

func checkList(t *testing.T, values []float64) {
	t.Helper()
	cells := strings.Split(string(AppendList([]byte("x,"), values, "NA")), ",")
	if len(cells) != len(values)+2 || cells[0] != "x" {
		t.Fatalf("%v became %q", values, cells)
	}
	for i, v := range values {
		want, err := json.Marshal(v)
		if err != nil {
			want = []byte("NA")
		}
		if cells[i+1] != string(want) {
			t.Fatalf("%b became %s, want %s", v, cells[i+1], want)
		}
	}
}

func withNeighbours(v float64) []float64 {
	return []float64{v, math.Nextafter(v, 0), -math.Nextafter(v, math.Inf(1))}
}

func TestAppendListAtTheEdges(t *testing.T) {
	checkList(t, []float64{0, math.Copysign(0, -1), math.NaN(), 1, math.Inf(1), math.Inf(-1), 1e-300, 5, 0})
	for k := -30; k < 70; k++ {
		checkList(t, withNeighbours(math.Ldexp(1, k)))
		for digits := range 200 {
			checkList(t, withNeighbours(float64(digits+1)*math.Pow10(k/3)))
		}
	}
}

func TestAppendListAgreesWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, draw := range []func() float64{
		func() float64 { return math.Ldexp(random.NormFloat64(), random.IntN(80)-25) },
		func() float64 { return float64(random.Int64N(1e17)>>random.IntN(57)) / math.Pow10(random.IntN(23)) },  // short decimals
		func() float64 { return math.Ldexp(float64(random.Int64N(1<<53)>>random.IntN(53)), -random.IntN(40)) }, // ties
		func() float64 {
			return float64(random.Int64N(1e9)*1e8+random.Int64N(30)-15) / math.Pow10(random.IntN(23))
		}, // carries
	} {
		for length := range 400 {
			values := make([]float64, length)
			for i := range values {
				values[i] = draw()
			}
			checkList(t, values)
		}
	}
}

func FuzzAppendList(f *testing.F) {
	f.Add(0.1, 1e15, -3.5)
	f.Fuzz(func(t *testing.T, a, b, c float64) { checkList(t, []float64{a, b, c, a / 7, b}) })
}

func BenchmarkAppendList(b *testing.B) {
	values := make([]float64, 4096)
	for i := range values {
		values[i] = 5 * rand.NormFloat64()
	}
	for text := []byte(nil); b.Loop(); {
		text = AppendList(text[:0], values, "null")
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(values)), "ns/number")
}
