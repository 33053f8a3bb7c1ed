// Package backtest measures a forecaster on the past, from a rolling origin (Tashman 2000). At each
// origin the forecaster is handed the earlier values alone, and makes every estimate and choice afresh.
package backtest

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"

	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// Schedule says when forecasts are made and what they may see. Initial and Window are 0 if left out.
type Schedule struct {
	Horizon int `json:"horizon"`
	Initial int `json:"initial"`
	Step    int `json:"step"`
	Gap     int `json:"gap"`
	Window  int `json:"window"`
}

// leads is how far ahead the forecaster must go.
func (s Schedule) leads() int { return s.Gap + s.Horizon }

func (s Schedule) first(length int) int { return cmp.Or(s.Initial, max(1, length/2)) }

// count returns the number of origins in a series of this length.
func (s Schedule) count(length int) int {
	return max(0, length-s.leads()-s.first(length)+s.Step) / s.Step
}

func (s Schedule) origins(length int) []int {
	origins := make([]int, s.count(length))
	for i := range origins {
		origins[i] = s.first(length) + i*s.Step
	}
	return origins
}

// start returns the first position that is seen from an origin.
func (s Schedule) start(origin int) int {
	if s.Window == 0 {
		return 0
	}
	return max(0, origin-s.Window)
}

// longest returns the most values that are seen from any origin.
func (s Schedule) longest(length int) int {
	last := s.first(length) + (s.count(length)-1)*s.Step
	return last - s.start(last)
}

func (s Schedule) check(length int) error {
	if s.count(length) == 0 {
		return fault.Param("initial", "leaves no origin: %d to train on, a gap of %d and a horizon of %d need %d values, but x has %d. Lower one of them",
			s.first(length), s.Gap, s.Horizon, s.first(length)+s.leads(), length)
	}
	return nil
}

// eachOrigin runs forecast for every origin, in parallel. A fault fails its own origin alone,
// with a warning, and is returned only if every origin has one.
func eachOrigin(ctx context.Context, origins []int, forecast func(ctx context.Context, i int) error) error {
	var (
		mu       sync.Mutex
		failures int
		earliest = len(origins)
		reason   error
	)
	quiet, step := engine.Quiet(ctx), engine.Steps(ctx, len(origins))
	err := parallel.For(ctx, len(origins), func(i int) error {
		defer step()
		err := forecast(quiet, i)
		if fault.Explain(err) == nil {
			return err
		}
		mu.Lock()
		defer mu.Unlock()
		if failures++; i < earliest {
			earliest, reason = i, inForecaster(err)
		}
		return nil
	})
	if err != nil || failures == 0 {
		return err
	}
	found, _ := errors.AsType[*fault.Error](reason)
	if failures == len(origins) {
		return fault.At(found.Pointer, "%s (at origin %d, and no later origin could be fitted either)", found.Detail, origins[earliest])
	}
	engine.Warn(ctx, "fits_failed", "#/params/forecaster", "the forecaster failed at %d of %d origins, whose errors are null and left out of the means. At origin %d: %v",
		failures, len(origins), origins[earliest], found)
	return nil
}

// inForecaster points a fault in the forecaster's own parameters to where they are in a backtest.
func inForecaster(err error) error {
	if found, ok := errors.AsType[*fault.Error](err); ok {
		if name, isParam := strings.CutPrefix(found.Pointer, "#/params/"); isParam {
			return fault.Param("forecaster/params/"+name, "%s", found.Detail)
		}
	}
	return err
}
