package table_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"
)

// wideText returns curves of normal values to 4 decimals.
func wideText(curves, points int) []byte {
	random, text := rand.New(rand.NewPCG(1, 0)), []byte("id")
	for j := range points {
		text = fmt.Appendf(text, ",%d", j)
	}
	for i := range curves {
		text = fmt.Appendf(text, "\ncurve%d", i)
		for range points {
			text = fmt.Appendf(text, ",%.4f", random.NormFloat64())
		}
	}
	return text
}

// readingsText returns the half-hourly readings of one meter after another.
func readingsText(meters, days int) []byte {
	random, text := rand.New(rand.NewPCG(1, 0)), []byte("id,timestamp,kwh\n")
	for meter := range meters {
		for step := range 48 * days {
			stamp := time.Date(2022, 1, 1, 0, 30*step, 0, 0, time.UTC)
			text = fmt.Appendf(text, "m%03d,%s,%.3f\n", meter, stamp.Format(time.DateTime), random.ExpFloat64())
		}
	}
	return text
}

func benchmark(b *testing.B, text []byte, query string) {
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if _, err := readSource(b, sourceOf(bytes.NewReader(text)), query); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkWide(b *testing.B)     { benchmark(b, wideText(9400, 1440), "") }
func BenchmarkReadings(b *testing.B) { benchmark(b, readingsText(100, 1042), "cut=day") }
