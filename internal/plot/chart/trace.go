package chart

import "math"

// extremes says which points to keep of those that share a column of pixels.
type extremes int

const (
	highest extremes = 1 << iota
	lowest
)

// trace returns the unbroken runs of a line in pixels, with at most two points to a column.
// A point is missing where y or its partner is, and a gap narrower than a pixel does not show.
func (f *frame) trace(x, y, partner []float64, keep extremes) (runs [][]point) {
	var (
		run         []point
		top, bottom point
		last        = math.NaN() // the latest point's place
		broken      bool
	)
	closeColumn := func() {
		switch {
		case math.IsNaN(last):
		case keep == highest, top == bottom:
			run = append(run, top)
		case keep == lowest:
			run = append(run, bottom)
		case top.x < bottom.x:
			run = append(run, top, bottom)
		default:
			run = append(run, bottom, top)
		}
	}
	for i := range min(len(x), len(y), len(partner)) {
		p := point{f.x.pixel(x[i]), f.y.pixel(y[i])}
		if math.IsNaN(p.x+p.y) || !f.y.Scale.places(partner[i]) {
			broken = true
			continue
		}
		switch {
		case math.Floor(p.x) != math.Floor(last):
			closeColumn()
			if broken && math.Abs(p.x-last) > 1 {
				runs, run = append(runs, run), nil
			}
			top, bottom = p, p
		case p.y < top.y:
			top = p
		case p.y > bottom.y:
			bottom = p
		}
		last, broken = p.x, false
	}
	if closeColumn(); run != nil {
		runs = append(runs, run)
	}
	return runs
}
