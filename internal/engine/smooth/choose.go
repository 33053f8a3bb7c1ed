package smooth

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/search"
)

// penaltyRange returns the penalties to search between, for a mean number of points a row, a
// domain of the given measure and a length along which the derivative is taken. The traces are those
// of B'B and of the roughness matrix. The least penalty shrinks the roughest functions by a thousandth,
// and the greatest leaves a thousandth of half a wave over the whole length.
func penaltyRange(points, measure, length float64, order int, crossTrace, roughnessTrace float64) [2]float64 {
	if roughnessTrace == 0 {
		return [2]float64{}
	}
	least, greatest := 1e-3*crossTrace/roughnessTrace, 1e3*points/measure*math.Pow(length/math.Pi, float64(2*order))
	return [2]float64{min(least, 1e-6*greatest), greatest}
}

func decades(limits [2]float64) float64 { return math.Log10(limits[1] / limits[0]) }

// judge evaluates GCV: from their spectra for some groups, and by solving for the others.
type judge struct {
	*problem
	spectra []spectrum
	solved  []group
	floor   float64 // sums of squares below this are rounding
	step    func()
}

func (j *judge) gcv(ctx context.Context, penalties []float64) (float64, error) {
	err := j.solveAll(ctx, j.solved, penalties, false)
	sse, df := 0.0, 0.0
	for _, g := range j.solved {
		for _, row := range g.rows {
			sse, df = sse+j.squares[row], df+g.df
		}
	}
	for _, s := range j.spectra {
		ownSSE, ownDF := s.totals(penalties)
		sse, df = sse+ownSSE, df+ownDF
	}
	j.step()
	gcv, _ := j.criterion(max(sse, j.floor), df)
	return gcv, err
}

// choose returns the penalties that minimise GCV, or the greatest if it exists for none.
func (p *problem) choose(ctx context.Context) ([]float64, error) {
	total, trials, expected := floats.Sum(p.squares), 0.0, 25*float64(len(p.ranges))
	direct := &judge{problem: p, solved: p.groups, floor: 1e-28*total + math.SmallestNonzeroFloat64, step: func() {
		trials++
		engine.Progress(ctx, min(1, trials/expected))
	}}
	if len(p.ranges) == 1 && p.ranges[0][1] == 0 {
		return []float64{0}, nil
	}
	fast := *direct
	if err := fast.diagonalise(ctx); err != nil {
		return nil, err
	}
	best, err := fast.search(ctx)
	switch {
	case err != nil || fast.spectra == nil:
	case best.gcv*p.count < 1e-9*total || math.IsInf(best.gcv, 1): // a spectrum's residuals are a difference of squares
		best, err = direct.search(ctx)
	case p.approximate != nil:
		if best, err = direct.refinePair(ctx, best.penalties); err == nil && math.IsInf(best.gcv, 1) {
			best, err = direct.search(ctx)
		}
	}
	return best.penalties, err
}

type choice struct {
	penalties []float64
	gcv       float64
}

// along minimises GCV over the penalties from × factor, for a factor between lo and hi that applies
// to the given axes. It goes downwards, which settles ties, as among the exact fits of a constant,
// for the smoothest. The points of its grid are a ratio of about step apart.
func (j *judge) along(ctx context.Context, from []float64, axes []int, lo, hi, step, tolerance float64) (choice, error) {
	at := func(inverse float64) []float64 {
		penalties := slices.Clone(from)
		for _, axis := range axes {
			penalties[axis] /= inverse
		}
		return penalties
	}
	points := int(min(math.Log(hi/lo)/math.Log(step), 40) + 1.5)
	best, err := search.LogGrid(ctx, func(inverse float64) (float64, error) { return j.gcv(ctx, at(inverse)) }, 1/hi, 1/lo, points, tolerance)
	return choice{at(best.X), best.Value}, err
}

// searchAxis covers one penalty's range, and goes below it for data so precise that they want less still.
func (j *judge) searchAxis(ctx context.Context, from []float64, axis int, step, tolerance float64) (choice, error) {
	from = slices.Clone(from)
	from[axis] = 1
	least, greatest := j.ranges[axis][0], j.ranges[axis][1]
	best, err := j.along(ctx, from, []int{axis}, least, greatest, step, tolerance)
	if err != nil || best.penalties[axis] > 1.01*least || j.count <= float64(j.size*j.x.Rows()) {
		return best, err
	}
	lower, err := j.along(ctx, from, []int{axis}, 1e-10*least, least, step, tolerance)
	if lower.gcv < best.gcv {
		best = lower
	}
	return best, err
}

func (j *judge) search(ctx context.Context) (choice, error) {
	if len(j.ranges) == 2 {
		return j.searchPair(ctx)
	}
	return j.searchAxis(ctx, []float64{1}, 0, 10, 1e-3)
}

// searchPair looks widely, at both penalties together and then at each, before it refines them.
func (j *judge) searchPair(ctx context.Context) (choice, error) {
	const step, tolerance = 30, 1
	greatest := []float64{j.ranges[0][1], j.ranges[1][1]}
	least := 1e-6
	for _, limits := range j.ranges {
		if limits[0] < least*limits[1] {
			least = limits[0] / limits[1]
		}
	}
	best, err := j.along(ctx, greatest, []int{0, 1}, least, 1, step, tolerance)
	for axis := 0; axis < 2 && err == nil; axis++ {
		var found choice
		if greatest[axis] == 0 {
			continue
		}
		if found, err = j.searchAxis(ctx, best.penalties, axis, step, tolerance); found.gcv < best.gcv {
			best = found
		}
	}
	if err != nil {
		return best, err
	}
	return j.refinePair(ctx, best.penalties)
}

// refinePair searches near each penalty in turn, until neither moves by a tenth to any gain.
func (j *judge) refinePair(ctx context.Context, from []float64) (choice, error) {
	const reach = 2
	best := choice{from, math.Inf(1)}
	for turn, settled := 0, 0; turn < 30 && settled < 2; turn++ {
		axis := turn % 2
		found, err := j.along(ctx, best.penalties, []int{axis}, 1.0/reach, reach, reach, 0.1)
		if err != nil {
			return best, err
		}
		moved := math.Abs(math.Log(found.penalties[axis]/best.penalties[axis])) > 0.1
		if settled++; moved && found.gcv < best.gcv*(1-1e-6) {
			settled = 0
		}
		if found.gcv < best.gcv {
			best = found
		}
	}
	return best, nil
}
