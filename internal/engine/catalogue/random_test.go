package catalogue

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/loeve-fda/loeve/internal/engine/enginetest"
	"github.com/loeve-fda/loeve/internal/fault"
)

// Whatever a request holds, it gets a sound result or a refusal: any other error would be a 500.
func TestRandomRequests(t *testing.T) {
	count := uint64(150)
	if thorough {
		count = 1500
	}
	for _, example := range examples(t) {
		t.Run(example.analysis.Name, func(t *testing.T) {
			t.Parallel()
			accepted := uint64(0)
			for seed := range count {
				d := newDraw(seed, example)
				s := d.request()
				done := attempt(t, s)
				if done == nil {
					continue
				}
				if accepted++; done.Model != nil {
					attempt(t, d.reuse(s, done))
				}
			}
			if accepted < count/20 {
				t.Errorf("only %d of %d requests were accepted, which tests little but the refusals", accepted, count)
			}
		})
	}
}

// attempt returns nil if the request is refused. Some valid requests are meant to be long, so
// it cancels them; one that hangs ends the test binary at its time limit.
func attempt(t *testing.T, s subject) *enginetest.Done {
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	done, err := s.run(ctx, t)
	if fault.Explain(err) != nil {
		return nil
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return done
	}
	if err == nil {
		err = sound(s, done)
	}
	if err != nil {
		t.Errorf("%s: %v\n%s", s.name, err, s)
		return nil
	}
	return done
}

func (s subject) String() string {
	text := fmt.Sprintf("params %.300s", s.job().Params)
	for _, role := range slices.Sorted(maps.Keys(s.inputs)) {
		d := s.inputs[role]
		text += fmt.Sprintf("\n%s %+v %.200s", role, d.Shape(), fmt.Sprint(d.Values.Data, d.Points.Y))
	}
	return text
}
