package chart

import (
	"bytes"
	"image/png"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/loeve-fda/loeve/internal/array"
)

func TestTicksAreRound(t *testing.T) {
	at := func(stamp string) float64 {
		date, _ := time.Parse(time.DateTime, stamp)
		return float64(date.Unix())
	}
	for want, c := range map[string]struct {
		scale  Scale
		lo, hi float64
	}{
		"0|0.2|0.4|0.6|0.8|1.0":                   {Linear, 0, 1},
		"−2e−8|−1e−8|0|1e−8|2e−8":                 {Linear, -2.2e-8, 2.2e-8},
		"100000001|100000002|100000003|100000004": {Linear, 1e8 + 0.3, 1e8 + 4.5},
		"1|2":                                 {Whole, 0.5, 2.5},
		"0.01|0.1|1|10|100":                   {Log, 0.005, 200},
		"1950|1955|1960|1965":                 {Dates, at("1949-01-01 00:00:00"), at("1969-01-01 00:00:00")},
		"Jan 2024|Mar 2024|May 2024|Jul 2024": {Dates, at("2023-12-15 00:00:00"), at("2024-08-15 00:00:00")},
		"1 Mar 2024 18:00|2 Mar|06:00|12:00":  {Dates, at("2024-03-01 13:00:00"), at("2024-03-02 15:00:00")},
	} {
		r := newRuler(Axis{Scale: c.scale}, span{c.lo, c.hi}, 0)
		var labels []string
		for _, tick := range r.ticks(5) {
			labels = append(labels, tick.label)
		}
		if got := strings.Join(labels, "|"); got != want {
			t.Errorf("ticks = %s, want %s", got, want)
		}
	}
}

func TestThinningKeepsExtremesAndWideGaps(t *testing.T) {
	const n = 100_000
	x, y := make([]float64, n), make([]float64, n)
	for i := range x {
		x[i], y[i] = float64(i), math.Sin(float64(i))
	}
	y[123], y[77_777], y[500] = 10, -10, math.NaN()
	copy(y[50_000:], array.Missing(5000))
	f := frame{x: ruler{span: span{0, n}, to: 100}, y: ruler{span: span{-10, 10}, from: 20}}
	runs := f.trace(x, y, y, highest|lowest)
	points := slices.Concat(runs...)
	reaches := func(y float64) bool { return slices.ContainsFunc(points, func(p point) bool { return p.y == y }) }
	if len(runs) != 2 || len(points) > 200 || !reaches(0) || !reaches(20) {
		t.Errorf("%d runs of %d points; the highest is kept: %t; the lowest: %t", len(runs), len(points), reaches(0), reaches(20))
	}
}

func TestSignedValuesDivergeAboutZero(t *testing.T) {
	s := (&Heat{Values: array.FromRows([][]float64{{-1, 4}})}).shading()
	if s.pixel(0) != 0.5 || !slices.Equal(s.ramp, diverging) {
		t.Errorf("zero is at %g of the ramp %x", s.pixel(0), s.ramp)
	}
}

func TestAnyValuesDrawAtTheSizeAskedFor(t *testing.T) {
	nan, style := math.NaN(), Style{Name: "name", Color: Blue, Width: 1}
	for _, v := range [][]float64{{1}, {0, 0}, {5, 5}, {nan, nan}, {-1e307, 1e307}, {0, 5e-324}, {1e15, 1e15 + 1}, {1, math.Inf(1)}} {
		marks := []Mark{Line(v, v, style), Band(v, v, v, style), Dots(v, v, style), Bars(v, v, style), Level(v[0], style), Caption(v[0], v[0], "text")}
		figure := Figure{Title: "a < b", Panels: []Panel{
			{Marks: marks}, {X: Axis{Scale: Whole}, Y: Axis{Scale: Log}, Marks: marks},
			{Heat: &Heat{X: []float64{0, 1}[:len(v)], Y: []float64{0}, Values: array.FromRows([][]float64{v})}},
		}}
		var vector, raster bytes.Buffer
		if err := figure.Write(&vector, "svg", 300, 400); err != nil {
			t.Fatal(err)
		}
		text := vector.String()
		if !strings.Contains(text, `width="300" height="400" viewBox="0 0 300 400"`) || !strings.Contains(text, "<title>a &lt; b</title>") || strings.Contains(text, "NaN,") {
			t.Errorf("%v: %s", v, text)
		}
		if err := figure.Write(&raster, "png", 300, 400); err != nil {
			t.Fatal(err)
		}
		if size, err := png.DecodeConfig(&raster); err != nil || size.Width != 600 || size.Height != 800 {
			t.Errorf("%v: the PNG is %d by %d, with the error %v", v, size.Width, size.Height, err)
		}
	}
}
