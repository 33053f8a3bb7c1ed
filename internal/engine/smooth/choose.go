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
		ownSSE, ownDF := s.totals(penalties[0])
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
	if len(p.ranges) == 2 {
		return direct.searchPair(ctx)
	}
	if p.ranges[0][1] == 0 {
		return []float64{0}, nil
	}
	fast := *direct
	if err := fast.diagonalise(ctx); err != nil {
		return nil, err
	}
	best, err := fast.search(ctx)
	// A spectrum takes its residuals from a difference of squares, which fails on all but exact data.
	if err == nil && fast.spectra != nil && best.Value*p.count < 1e-9*total {
		best, err = direct.search(ctx)
	}
	return []float64{best.X}, err
}

// search covers the usual range, and goes below it for data so precise that they want less still.
func (j *judge) search(ctx context.Context) (search.Minimum, error) {
	least := j.ranges[0][0]
	best, err := j.searchBetween(ctx, j.ranges[0])
	if err != nil || best.X > 1.01*least || j.count <= float64(j.size*j.x.Rows()) {
		return best, err
	}
	lower, err := j.searchBetween(ctx, [2]float64{1e-10 * least, least})
	if lower.Value < best.Value {
		best = lower
	}
	return best, err
}

// searchBetween goes downwards, which settles ties, as among the exact fits of a constant, for the smoothest.
func (j *judge) searchBetween(ctx context.Context, limits [2]float64) (search.Minimum, error) {
	best, err := search.LogGrid(ctx, func(inverse float64) (float64, error) {
		return j.gcv(ctx, []float64{1 / inverse})
	}, 1/limits[1], 1/limits[0], int(min(decades(limits), 40)+1.5), 1e-3)
	best.X = 1 / best.X
	return best, err
}

// searchPair lowers both penalties together, and then searches each in turn until neither moves.
// A position is the share of the way down each range, on a log scale.
func (j *judge) searchPair(ctx context.Context) ([]float64, error) {
	penaltiesAt := func(position []float64) []float64 {
		penalties := make([]float64, 2)
		for axis, limits := range j.ranges {
			if limits[1] > 0 {
				penalties[axis] = limits[1] * math.Pow(limits[0]/limits[1], position[axis])
			}
		}
		return penalties
	}
	const tolerance, reach = 0.002, 0.08
	best, err := search.Grid(ctx, func(u float64) (float64, error) { return j.gcv(ctx, penaltiesAt([]float64{u, u})) }, 0, 1, 9, 0.05)
	position := []float64{best.X, best.X}
	for turn := 0; turn < 20 && err == nil; turn++ {
		axis, before := turn%2, best.Value
		along := func(u float64) (float64, error) {
			trial := slices.Clone(position)
			trial[axis] = u
			return j.gcv(ctx, penaltiesAt(trial))
		}
		lo, hi, points := 0.0, 1.0, 7
		if turn >= 2 {
			lo, hi, points = max(0, position[axis]-reach), min(2, position[axis]+reach), 3
		} else if position[axis] == 1 { // precise data
			hi, points = 2, 11
		}
		var found search.Minimum
		if found, err = search.Grid(ctx, along, lo, hi, points, tolerance); found.Value < best.Value {
			best, position[axis] = found, found.X
		}
		if turn > 0 && !(best.Value < before*(1-1e-4)) {
			break
		}
	}
	return penaltiesAt(position), err
}
