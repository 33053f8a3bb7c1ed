package dataset

import (
	"context"
	"errors"
	"time"

	"github.com/loeve-fda/loeve/internal/parallel"
)

var errUnsteady = errors.New("the steps differ")

// steady reports whether there are many stamps, all written alike and one step apart, with a step
// shorter than a month. Most long series are like that, and then their last two times tell all.
func (l Timeline) steady() bool {
	const chunk = 4096
	if len(l.Stamps) < chunk {
		return false
	}
	first, layout, ok := ParseStamps(l.Stamps[:2])
	if !ok {
		return false
	}
	step := first[1].Sub(first[0])
	return step > 0 && step < shortestMonth && parallel.Chunks(context.Background(), len(l.Stamps)-1, chunk, func(lo, hi int) error {
		var before time.Time
		for j, stamp := range l.Stamps[lo : hi+1] {
			t, err := parseStamp(layout, stamp)
			if err != nil || j > 0 && t.Sub(before) != step {
				return errUnsteady
			}
			before = t
		}
		return nil
	}) == nil
}
