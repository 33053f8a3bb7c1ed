package arima

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/optim"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Candidate is a model that the automatic search fitted and did not drop.
type Candidate struct {
	Order         []int   `json:"order"`
	SeasonalOrder []int   `json:"seasonal_order"`
	Constant      bool    `json:"constant"`
	AICc          float64 `json:"aicc"`
}

// stepwise is the search of Hyndman and Khandakar (2008), with exact likelihoods throughout. It moves
// to the best of all neighbours, which it fits in parallel from the coefficients that it stands on.
type stepwise struct {
	least, most         form
	samples             map[bool]*sample // by whether they have the constant
	tried, reconsidered map[form]bool
	fits                []*estimate
	best                *estimate
}

func chooseModel(ctx context.Context, data Data, seasons []Season, p Params) (*estimate, []Candidate, error) {
	least, err := chooseDifferences(ctx, data, seasons, p)
	if err != nil {
		return nil, nil, err
	}
	s := &stepwise{least: least, most: p.largestForm(), tried: map[form]bool{}, reconsidered: map[form]bool{}}
	exact, err := samplesFor(ctx, data, seasons, least, p)
	if err != nil {
		return nil, nil, err
	}
	if s.samples, err = affordable(ctx, exact, seasons, least, p); err != nil {
		return nil, nil, err
	}
	for round, forms := 1, s.openings(); ; round, forms = round+1, s.neighbours() {
		before := s.best
		err := s.try(ctx, forms)
		if err == nil && s.best == before {
			err = s.reconsider(ctx)
		}
		if err != nil {
			return nil, nil, err
		}
		engine.Progress(ctx, 1-math.Pow(0.7, float64(round)))
		if s.best == before {
			break
		}
	}
	f := s.best.form
	best, err := exact[f.constant].fit(ctx, f, s.best.Result, closely)
	if err == nil && exact[f.constant] == s.best.sample {
		if best.admissible() {
			*s.best = *best
		}
		best = s.best
	}
	return best, s.candidates(), err
}

func (s *stepwise) openings() (forms []form) {
	for _, orders := range [][4]int{{2, 2, 1, 1}, {0, 0, 0, 0}, {1, 0, 1, 0}, {0, 1, 0, 1}} {
		f := s.least
		f.constant = s.samples[true] != nil
		f.p, f.q = min(orders[0], s.most.p), min(orders[1], s.most.q)
		f.seasonalP, f.seasonalQ = max(f.seasonalP, min(orders[2], s.most.seasonalP)), max(f.seasonalQ, min(orders[3], s.most.seasonalQ))
		forms = append(forms, f)
	}
	plain := s.least
	plain.constant = false
	return append(forms, plain)
}

func (s *stepwise) neighbours() (forms []form) {
	for _, move := range [][2]int{{1, 1}, {1, 0}, {0, 1}, {1, -1}, {-1, 1}, {-1, 0}, {0, -1}, {-1, -1}} {
		plain, seasonal := s.best.form, s.best.form
		plain.p, plain.q = plain.p+move[0], plain.q+move[1]
		seasonal.seasonalP, seasonal.seasonalQ = seasonal.seasonalP+move[0], seasonal.seasonalQ+move[1]
		forms = append(forms, seasonal, plain)
	}
	switched := s.best.form
	switched.constant = !switched.constant
	return append(forms, switched)
}

func (s *stepwise) allows(f form) bool {
	sample := s.samples[f.constant]
	if sample == nil || s.tried[f] {
		return false
	}
	least, most := s.least.sizes(), s.most.sizes()
	for i, size := range f.sizes() {
		if size < least[i] || size > most[i] {
			return false
		}
	}
	count := sample.regression.Count
	reach := f.period * max(f.seasonalP-s.least.seasonalP, f.seasonalQ-s.least.seasonalQ)
	return reach < count && f.terms()+len(sample.regressors)+3 <= count
}

func (s *stepwise) try(ctx context.Context, proposed []form) error {
	var forms []form
	for _, f := range proposed {
		if s.allows(f) {
			forms, s.tried[f] = append(forms, f), true
		}
	}
	fits := make([]*estimate, len(forms))
	err := parallel.For(ctx, len(forms), func(i int) (err error) {
		fits[i], err = s.fit(ctx, forms[i], s.nearBest(forms[i]))
		return err
	})
	if err != nil {
		return err
	}
	var fallback *estimate
	for _, e := range fits {
		if s.fits = append(s.fits, e); !e.admissible() {
			fallback = e
		} else if s.best == nil || e.aicc() < s.best.aicc() {
			s.best = e
		}
	}
	if s.best == nil { // the seasonal orders that were given lead to the boundary
		s.best = fallback
	}
	return nil
}

// reconsider climbs again, from the starts that given orders would have, for the models that come close to the
// best. One climb leaves about a tenth of all models on a lower peak.
func (s *stepwise) reconsider(ctx context.Context) error {
	const contending = 3 // in AICc
	var places []int
	var starts [][]float64
	for i, e := range s.fits {
		if all := e.form.starts(); len(all) > 1 && !s.reconsidered[e.form] && e.aicc() < s.best.aicc()+contending {
			s.reconsidered[e.form] = true
			places, starts = append(places, slices.Repeat([]int{i}, len(all))...), append(starts, all...)
		}
	}
	fits := make([]*estimate, len(starts))
	err := parallel.For(ctx, len(starts), func(i int) (err error) {
		fits[i], err = s.refit(ctx, s.fits[places[i]], starts[i])
		return err
	})
	if err != nil {
		return err
	}
	for i, e := range fits {
		if e.logLikelihood > s.fits[places[i]].logLikelihood+roughly && e.admissible() {
			if s.fits[places[i]] = e; e.aicc() < s.best.aicc() {
				s.best = e
			}
		}
	}
	return nil
}

// refit climbs from x for the model of e. On a long series it keeps e, unless the head shows a clearly higher peak.
func (s *stepwise) refit(ctx context.Context, e *estimate, x []float64) (*estimate, error) {
	if head := e.sample.head(e.form); head != e.sample {
		near, err := head.fit(ctx, e.form, optim.Result{X: x}, roughly)
		if err != nil {
			return nil, err
		}
		known := head.objective(ctx, e.form).estimateAt(e.Result)
		if !(near.aic() < known.aic()-2*e.parameters()) { // any fit to the head gains about half of that
			return e, nil
		}
		x = near.X
	}
	return s.fit(ctx, e.form, x)
}

// nearBest returns the variables of the best model so far, cut or padded with zeros to suit f.
func (s *stepwise) nearBest(f form) []float64 {
	x := make([]float64, f.terms())
	if s.best != nil {
		from := s.best.form.factors(s.best.X)
		for i, factor := range f.factors(x) {
			copy(factor, from[i])
		}
	}
	return x
}

func (s *stepwise) fit(ctx context.Context, f form, x []float64) (*estimate, error) {
	start, sample := optim.Result{X: x}, s.samples[f.constant]
	if head := sample.head(f); head != sample {
		near, err := head.fit(ctx, f, start, roughly)
		if err != nil {
			return nil, err
		}
		start = near.Result
	}
	e, err := sample.fit(ctx, f, start, roughly)
	if err != nil || s.best == nil || !(e.aicc() < s.best.aicc()) || !e.admissible() {
		return e, err
	}
	// A rough climb can stop anywhere on a ridge that leads to the boundary, so the search does not move on its word.
	return sample.fit(ctx, f, e.Result, 10*closely)
}

// admissible reports whether the search may keep a fit.
func (e *estimate) admissible() bool {
	return !math.IsNaN(e.logLikelihood) && e.form.wellInside(e.coefficients)
}

func (s *stepwise) candidates() []Candidate {
	s.fits = slices.DeleteFunc(s.fits, func(e *estimate) bool { return !e.admissible() })
	slices.SortStableFunc(s.fits, func(a, b *estimate) int { return cmp.Compare(a.aicc(), b.aicc()) })
	candidates := make([]Candidate, len(s.fits))
	for i, e := range s.fits {
		candidates[i] = Candidate{Constant: e.form.constant, AICc: e.aicc()}
		candidates[i].Order, candidates[i].SeasonalOrder = e.form.orders()
	}
	return candidates
}
