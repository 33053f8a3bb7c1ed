package structural

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/optim"
	"github.com/loeve-fda/loeve/internal/engine/statespace"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// How far below its maximum a log-likelihood may be left.
const (
	roughly = 1e-3 // to compare starts
	closely = 1e-7
)

// headLength is how much of a long series is enough to compare starts on.
const headLength = 5000

// estimate fills in the free settings. The likelihood often has several peaks, which share out the
// variation differently, so it climbs from several starts.
func estimate(ctx context.Context, data Data, r *statespace.Regression, l layout, fixed settings) (s settings, converged bool, err error) {
	v := newVariables(r, l, fixed)
	head, err := scout(ctx, data, r, l)
	if err != nil {
		return s, false, err
	}
	rough := *v
	rough.fixed = newVariables(head, l, fixed).fixed
	starts := rough.objective(ctx, head).starts()
	peaks, step := make([]optim.Result, len(starts)), engine.Steps(ctx, len(starts)+1)
	err = parallel.For(ctx, len(starts), func(i int) (err error) {
		defer step()
		peaks[i], err = rough.objective(ctx, head).climb(optim.Result{X: starts[i]}, roughly)
		return err
	})
	if err != nil {
		return s, false, err
	}
	o := v.objective(ctx, r)
	for i := 0; i < len(peaks) && head != r; i++ {
		peaks[i].Value = o.value(peaks[i].X)
	}
	best := slices.MaxFunc(peaks, func(a, b optim.Result) int { return cmp.Compare(-a.Value, -b.Value) }) // which passes over NaN
	if best, err = o.finish(best); err == nil && o.blurred(best) {
		if r, err = r.Undifferenced(ctx); err == nil {
			v = newVariables(r, l, fixed)
			best, err = v.objective(ctx, r).finish(optim.Result{X: best.X})
		}
	}
	if err != nil {
		return s, false, err
	}
	s = v.settings(best.X)
	for part := range parts {
		if s[part] *= r.Scale * r.Scale; !math.IsNaN(fixed[part]) {
			s[part] = fixed[part]
		}
	}
	return s, best.Converged, ctx.Err()
}

// scout returns a regression on which the climb from each start is quick.
func scout(ctx context.Context, data Data, r *statespace.Regression, l layout) (*statespace.Regression, error) {
	if r.GapsAreCostly() && 4*data.Observed() >= 3*len(data.X) {
		filled, err := data.Filled(ctx, l.period)
		if err != nil {
			return nil, err
		}
		if quick, err := statespace.NewRegression(ctx, filled.X, data.CovariateRows(len(data.X)), l.differences(), l.states()); err == nil {
			r = quick
		}
	}
	if r.Count > 2*headLength {
		r = r.Head(headLength)
	}
	return r, nil
}

// variables maps free numbers to settings, in units where the differenced series has variance 1.
// A variance is (c sinh x)², which is logarithmic where it is large and yet reaches zero; c is about
// the least that the data could tell from zero.
type variables struct {
	layout
	fixed      settings
	free       []int
	units      array.Matrix
	resolution [parts]float64
}

func newVariables(r *statespace.Regression, l layout, fixed settings) *variables {
	v := &variables{layout: l, fixed: fixed, free: fixed.free(l), units: l.unitAutocovariances()}
	for part := range parts {
		v.fixed[part] /= r.Scale * r.Scale
	}
	n := float64(r.Count + l.diffuse())
	v.resolution = [parts]float64{0.1, 3 / n, 10 / (n * n), 3 / n, 0.05}
	if l.seasonal == "trigonometric" {
		v.resolution[seasonal] /= float64(l.period)
	}
	return v
}

func (v *variables) settings(x []float64) settings {
	s := v.fixed
	for i, place := range v.free {
		switch inside := 1 / (1 + math.Exp(-max(-15, min(15, x[i])))); place {
		case cyclePeriod:
			s[place] = 2 / inside
		case cycleDamping:
			s[place] = inside
		default:
			deviation := v.resolution[place] * math.Sinh(x[i])
			s[place] = deviation * deviation
		}
	}
	if v.cycle && math.IsNaN(v.fixed[cycle]) { // the variable gives the cycle's own variance, which stays finite as damping nears 1
		s[cycle] *= (1 - s[cycleDamping]) * (1 + s[cycleDamping])
	}
	return s
}

// at returns the variables for a cycle's period and damping, and each part's share of the variance
// of the differenced series.
func (v *variables) at(wanted settings) []float64 {
	logit := func(p float64) float64 { return math.Log(p / (1 - p)) }
	x := make([]float64, len(v.free))
	for i, place := range v.free {
		switch place {
		case cyclePeriod:
			x[i] = logit(2 / wanted[place])
		case cycleDamping:
			x[i] = logit(wanted[place])
		default:
			x[i] = math.Asinh(math.Sqrt(wanted[place]/v.units.At(place%cycle, 0)) / v.resolution[place])
		}
	}
	return x
}

type objective struct {
	*variables
	ctx        context.Context
	likelihood *statespace.Likelihood
	process    *process
}

func (v *variables) objective(ctx context.Context, r *statespace.Regression) *objective {
	return &objective{v, ctx, statespace.NewLikelihood(r), newProcess(v.layout, v.units)}
}

// value is minus the log-likelihood a value.
func (o *objective) value(x []float64) float64 {
	o.process.settings = o.settings(x)
	return -o.likelihood.Marginal(o.ctx, o.process).Log() / float64(o.likelihood.Count)
}

func (o *objective) climb(start optim.Result, tolerance float64) (optim.Result, error) {
	problem := optim.Problem{Value: o.value, Gradient: optim.Central(o.value, 1e-3)}
	if tolerance == roughly {
		problem.Gradient = optim.Forward(o.value, 1e-5)
	}
	n := float64(o.likelihood.Count)
	return optim.Minimize(o.ctx, problem, start.X, optim.Options{Tolerance: tolerance / n, Inverse: start.Inverse, Iterations: 200})
}

// finish climbs to the top, and again from wherever probing finds higher ground.
func (o *objective) finish(best optim.Result) (_ optim.Result, err error) {
	for range 4 {
		if best, err = o.climb(best, closely); err != nil || !o.probe(&best) {
			break
		}
	}
	return best, err
}

// blurred reports whether rounding in the reduced form moves the peak, or may have stopped the climb, as
// it does for a long series whose trend barely changes.
func (o *objective) blurred(peak optim.Result) bool {
	lift := o.process.lift
	o.process.lift *= 2
	defer func() { o.process.lift = lift }()
	blur := math.Abs(o.value(peak.X)-peak.Value) * float64(o.likelihood.Count)
	return blur > roughly || !peak.Converged && blur > closely
}

// probe tries each variance at zero and at other sizes, since the gradient vanishes at zero whether
// or not a peak is there. It takes zero where that costs nothing, and reports whether it rose enough
// to climb again.
func (o *objective) probe(best *optim.Result) (rose bool) {
	n := float64(o.likelihood.Count)
	for i, place := range o.free {
		if place >= parts {
			continue
		}
		at := math.Abs(best.X[i])
		for _, trial := range []float64{0, at / 2, at + 0.3, at + 1, at + 2.5} {
			x := slices.Clone(best.X)
			x[i] = trial
			value := o.value(x)
			if gain := n * (best.Value - value); gain > roughly/10 || trial == 0 && gain > -10*closely {
				best.X, best.Value, rose = x, value, rose || gain > roughly/10
			}
		}
	}
	if rose {
		best.Inverse, best.Converged = array.Matrix{}, false
	}
	return rose
}

// starts returns points at which different parts carry most of the variation.
func (o *objective) starts() (starts [][]float64) {
	for _, shares := range []settings{{0.6, 0.1, 1e-4, 0.05}, {0.1, 0.7, 1e-3, 0.1}, {0.4, 0.01, 0.1, 0.3}} {
		shares[cycle], shares[cyclePeriod], shares[cycleDamping] = 0.2, 10, 0.8
		starts = append(starts, o.at(shares))
	}
	// A smooth series can have a peak where the level takes everything, below one where the slope does.
	if smooth := o.at(settings{0.02, 0.01, 0.9, 0.01, 0.2, 10, 0.8}); o.value(smooth) < o.value(starts[len(starts)-1]) {
		starts = append(starts, smooth)
	}
	if slices.Contains(o.free, cyclePeriod) {
		starts = append(starts, o.cycleStarts()...)
	}
	return starts
}

// cycleStarts returns the best peaks of a fine scan of periods for a persistent cycle, and some periods
// spread widely for a damped one.
func (o *objective) cycleStarts() (starts [][]float64) {
	const scanned, kept = 150, 4
	n := float64(o.likelihood.Count)
	with := func(period, damping float64) []float64 {
		return o.at(settings{0.3, 0.1, 1e-5, 0.05, 0.2 + period/20, period, damping})
	}
	var scan, peaks []optim.Result
	for i := range scanned {
		period := 2.05 * math.Pow(max(2, n/4), float64(i)/scanned)
		x := with(period, max(0.95, 1-0.3/period))
		scan = append(scan, optim.Result{X: x, Value: o.value(x)})
		if i >= 2 && scan[i-1].Value < min(scan[i-2].Value, scan[i].Value) {
			peaks = append(peaks, scan[i-1])
		}
	}
	slices.SortStableFunc(peaks, func(a, b optim.Result) int { return cmp.Compare(a.Value, b.Value) })
	for _, peak := range peaks[:min(kept, len(peaks))] {
		starts = append(starts, peak.X)
	}
	for period := 3.0; period < min(n, 400); period *= 2.5 {
		starts = append(starts, with(period, 0.85))
	}
	return starts
}
