package number

import (
	"encoding/json"
	"flag"
	"math"
	"math/big"
	"math/rand/v2"
	"regexp"
	"strconv"
	"testing"
)

var decimal = regexp.MustCompile(`^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?`)

// padding follows a number so that it is read in whole words, as inside an array.
const padding = ",1234567890123456789012345678901234567890"

// checkParse holds Parse to strconv on text, which is a whole number.
func checkParse(t *testing.T, text, after string) {
	want, err := strconv.ParseFloat(text, 64)
	got, n, ok := Parse([]byte(text + after))
	if n != len(text) || ok != (err == nil) || ok && math.Float64bits(got) != math.Float64bits(want) {
		t.Fatalf("Parse(%q) = %v, %d, %t; strconv gives %v, %v", text+after, got, n, ok, want, err)
	}
}

func checkAppend(t *testing.T, v float64) {
	want, err := json.Marshal(v)
	if err != nil {
		return
	}
	if got := Append([]byte("x"), v); string(got) != "x"+string(want) {
		t.Fatalf("Append(%b) = %s, want x%s", v, got, want)
	}
	checkParse(t, string(want), "")
	checkParse(t, string(want), padding)
}

func FuzzParse(f *testing.F) {
	for _, text := range []string{
		"", "-", "+", ".", "-.", "e5", "0", "-0", "-0.0", "+.5", "5.", "5.e3", "007", "-01.5", "1234567.8", "12345678.9", "1.5e3", "1e", "1e+", "1E-2x", "0x1p3", "1_0", "Inf", "nan",
		"1.5\xff", "1.5/", "1.5:", "1e999", "-1e999", "1e-999", "0e999", "1e99999999999999999999", "4.9e-324", "2.4703282292062327e-324",
		"2.2250738585072011e-308", "1.7976931348623157e308", "1.7976931348623159e308", "9007199254740993", "9007199254740992.5",
		"18446744073709551616", "0.00000000000000000000012345678901234567", "1.00000000000000011102230246251565404236316680908203125",
	} {
		f.Add(text)
		f.Add(text + padding)
	}
	f.Fuzz(func(t *testing.T, text string) {
		number := decimal.FindString(text)
		checkParse(t, number, text[len(number):])
		if _, n, _ := ParseJSON([]byte(text)); (n > 0) != json.Valid([]byte(number)) || n > 0 && n != len(number) {
			t.Fatalf("ParseJSON(%q) reads %d bytes of the number %q", text, n, number)
		}
	})
}

func FuzzAppend(f *testing.F) {
	for _, v := range []float64{0, math.Copysign(0, -1), 1, -0.3, 1e21, 1e-6, 1e-7, 1e23, 5e-324, math.MaxFloat64, 123456789012345680000} {
		f.Add(math.Float64bits(v))
	}
	f.Fuzz(func(t *testing.T, raw uint64) { checkAppend(t, math.Float64frombits(raw)) })
}

func TestEveryPowerAndItsNeighbours(t *testing.T) {
	check := func(v float64) {
		for _, near := range []float64{math.Nextafter(v, 0), v, math.Nextafter(v, math.Inf(1))} {
			checkAppend(t, near)
		}
	}
	for k := -1074; k <= 1023; k++ {
		check(math.Ldexp(1, k))
	}
	for k := -323; k <= 308; k++ {
		for digit := 1; digit <= 9; digit++ {
			v, _ := strconv.ParseFloat(strconv.Itoa(digit)+"e"+strconv.Itoa(k), 64)
			check(v)
		}
	}
}

var rounds = flag.Int("rounds", 30_000, "rounds of random numbers to compare with strconv")

func TestRandomNumbersAgreeWithStrconv(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range *rounds {
		checkAppend(t, math.Float64frombits(r.Uint64()))
		checkAppend(t, r.NormFloat64()*math.Pow10(r.IntN(32)-9))
		checkAppend(t, float64(r.Int64()>>r.IntN(63))/math.Pow10(r.IntN(9)))
		checkAppend(t, math.Ldexp(float64(r.Int64()>>r.IntN(63)), -r.IntN(40)))
		checkParse(t, strconv.FormatUint(r.Uint64()>>r.IntN(64), 10)+"e"+strconv.Itoa(r.IntN(700)-360), "")
	}
}

func TestTiesAndNearTiesRoundAsStrconv(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		tie := new(big.Float).SetUint64(1<<53 | r.Uint64()>>11 | 1)
		tie.SetMantExp(tie, r.IntN(120)-90)
		for _, digits := range []int{16, 17, 18, 30} {
			checkParse(t, tie.Text('e', digits), "")
			checkParse(t, tie.Text('g', digits), padding)
		}
	}
}

func samples(b *testing.B, run func(values []float64, text []byte)) {
	for name, round := range map[string]func(float64) float64{
		"17 digits":  func(v float64) float64 { return v },
		"4 decimals": func(v float64) float64 { return math.Round(v*1e4) / 1e4 },
	} {
		r := rand.New(rand.NewPCG(5, 6))
		values, text := make([]float64, 100_000), []byte{}
		for i := range values {
			values[i] = round(10 * r.NormFloat64())
			text = append(Append(text, values[i]), ',')
		}
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				run(values, text)
			}
		})
	}
}

func BenchmarkParse(b *testing.B) {
	samples(b, func(_ []float64, text []byte) {
		for len(text) > 0 {
			_, n, _ := ParseJSON(text)
			text = text[n+1:]
		}
	})
}

func BenchmarkAppend(b *testing.B) {
	samples(b, func(values []float64, text []byte) {
		text = text[:0]
		for _, v := range values {
			text = append(Append(text, v), ',')
		}
	})
}
