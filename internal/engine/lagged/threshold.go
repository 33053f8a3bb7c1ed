package lagged

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/lagcov"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/parallel"
)

const frequencyFolds = 4

// widestBandwidth returns the widest that tuning tries, for n curves and lags that reach so far.
func widestBandwidth(n, reach float64) float64 {
	return math.Floor(max(reach+2, min(n/frequencyFolds, max(4*reach, min(4*math.Sqrt(n), 256)))))
}

// tuneFrequency fills in the lags, and chooses what is left out of the bandwidth and the threshold
// by the error on held-out blocks.
func (p *Problem) tuneFrequency(ctx context.Context, window lagcov.Window) (frequencyTuning, error) {
	directions := max(searchDirections, p.Components)
	x, err := leadingScores(ctx, p.X, directions)
	if err == nil {
		err = lagcov.CheckRank(p.Components, x.Cols)
	}
	if err == nil && p.Lags == nil {
		p.Lags, _, err = Problem{X: p.X, Y: p.Y}.searchLags(engine.Part(ctx, 0, 0.3), x)
	}
	if err != nil || window.Bandwidth > 0 && p.Components > 0 {
		return frequencyTuning{window: window, most: p.Components}, err
	}
	y, err := leadingScores(ctx, p.Y, searchDirections)
	if err != nil {
		return frequencyTuning{}, err
	}
	search := frequencySearch{lags: p.Lags, windows: p.windows(window), most: p.Components, thresholds: []float64{0}}
	if p.Components == 0 {
		search.most, search.thresholds = x.Cols, thresholds(p.X.Trace)
	}
	errors, err := search.errors(engine.Part(ctx, 0.3, 1), linalg.Of(x), linalg.Of(y))
	best := 0
	for i, sum := range errors {
		if improves(sum, errors[best], p.Y) {
			best = i
		}
	}
	return frequencyTuning{search.windows[best/len(search.thresholds)], search.most, search.thresholds[best%len(search.thresholds)]}, err
}

// windows returns the candidates, widest first. Each gives every lag some weight.
func (p Problem) windows(given lagcov.Window) []lagcov.Window {
	if given.Bandwidth > 0 {
		return []lagcov.Window{given}
	}
	var windows []lagcov.Window
	reach := float64(lagcov.Reach(p.Lags))
	for b := widestBandwidth(float64(p.X.N), reach); b >= reach+1 && len(windows) < 4; b = math.Floor(b / 2) {
		windows = append(windows, lagcov.Window{Shape: given.Shape, Bandwidth: b})
	}
	return windows
}

// thresholds halves the mean level of the spectrum's trace until it is negligible.
func thresholds(trace float64) (levels []float64) {
	for share := 1.0; share > lagcov.Negligible; share /= 2 {
		levels = append(levels, share*trace/(2*math.Pi))
	}
	return levels
}

type frequencySearch struct {
	lags       []int
	windows    []lagcov.Window
	most       int
	thresholds []float64
}

// errors returns, up to a constant, the held-out squared error of each window with each threshold.
func (s frequencySearch) errors(ctx context.Context, x, y linalg.View) ([]float64, error) {
	n, _ := x.Dims()
	lo, hi := usable(s.lags, n)
	blocks, err := blocksOf(ctx, x, y, s.lags, min(frequencyFolds, hi-lo))
	if err != nil {
		return nil, err
	}
	reach := s.windows[0].Reach(n)
	ownLags, crossLags := lagcov.Range(0, reach), lagcov.Range(-reach, reach)
	own, err := s.trainingCovariances(ctx, x, x, ownLags, len(blocks))
	if err != nil {
		return nil, err
	}
	cross, err := s.trainingCovariances(ctx, y, x, crossLags, len(blocks))
	if err != nil {
		return nil, err
	}
	errors := array.New(len(blocks), len(s.windows)*len(s.thresholds))
	step := engine.Steps(ctx, len(blocks)*len(s.windows))
	err = parallel.For(ctx, len(blocks)*len(s.windows), func(task int) error {
		defer step()
		w, f := task/len(blocks), task%len(blocks)
		window := s.windows[w]
		// Ranking the candidates needs fewer frequencies than the fit itself.
		points := 2 * max(16, window.Reach(n)+1+lagcov.Reach(s.lags))
		terms, err := expandResponse(engine.Quiet(ctx), lagcov.DensityFrom(ownLags, own[f], window, true),
			lagcov.DensityFrom(crossLags, cross[f], window, false), points, s.most, 0)
		if err != nil {
			return err
		}
		return s.judge(ctx, errors.Row(f)[w*len(s.thresholds):], terms, blocks[f])
	})
	return linalg.TMulVec(errors, array.Ones(len(blocks))), err
}

// trainingCovariances returns, for each block, the mean of the covariances within the others.
func (s frequencySearch) trainingCovariances(ctx context.Context, y, x linalg.View, lags []int, count int) ([]array.Stack, error) {
	n, _ := x.Dims()
	lo, hi := usable(s.lags, n)
	parts := make([]array.Stack, count)
	err := parallel.For(ctx, count, func(f int) (err error) {
		from, to := blockRange(lo, hi, f, count)
		parts[f], err = lagcov.Covariances(ctx, lagcov.FromCoordinates(y.Rows(from, to)), lagcov.FromCoordinates(x.Rows(from, to)), lags)
		return err
	})
	if err != nil {
		return nil, err
	}
	sum := make([]float64, len(parts[0].Data))
	for _, part := range parts {
		floats.Add(sum, part.Data)
	}
	for _, part := range parts {
		floats.Scale(1/float64(count-1), floats.SubTo(part.Data, sum, part.Data))
	}
	return parts, nil
}

// judge sets the squared error on a block at each threshold, less that of predicting the mean.
func (s frequencySearch) judge(ctx context.Context, errors []float64, terms responseTerms, held block) error {
	size := held.cross.Rows
	coefficients, image := array.New(size, held.cross.Cols), array.New(size, held.cross.Cols)
	sum := 0.0
	for i, threshold := range s.thresholds {
		if more := terms.reaching(threshold); more > 0 {
			if err := terms[:more].addCoefficients(ctx, coefficients.Slice(1, size), s.lags); err != nil {
				return err
			}
			if err := linalg.Gemm(ctx, 1, linalg.Of(held.products), linalg.Of(coefficients), 0, image); err != nil {
				return err
			}
			terms, sum = terms[more:], linalg.Dot(coefficients.Data, image.Data)-2*linalg.Dot(coefficients.Data, held.cross.Data)
		}
		errors[i] = sum
	}
	return nil
}
