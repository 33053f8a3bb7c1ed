// Package search minimises functions of one variable, such as a criterion of a penalty.
package search

import (
	"context"
	"math"
)

// Objective is a function to minimise. NaN or +Inf marks a point to avoid, and an error ends the search.
// Calls come one at a time, on the caller's goroutine.
type Objective func(x float64) (float64, error)

// Minimum is the best point that a search saw. Its Value is +Inf if no point was feasible.
type Minimum struct{ X, Value float64 }

// Brent finds a local minimum between lo and hi to within tolerance, by parabolic steps with
// golden sections to fall back on (Brent 1973, chapter 5). It never evaluates the ends.
func Brent(ctx context.Context, f Objective, lo, hi, tolerance float64) (Minimum, error) {
	start, err := evaluate(ctx, f, lo+golden*(hi-lo))
	if err != nil {
		return start, err
	}
	b := bracket{lo: lo, hi: hi, best: start, second: start, third: start}
	return b.narrow(ctx, f, tolerance)
}

// Grid evaluates f at evenly spaced points, at least 2, from lo to hi, and then refines the best of
// them to within tolerance. The wide look guards against local minima. The answer may be an end.
func Grid(ctx context.Context, f Objective, lo, hi float64, points int, tolerance float64) (Minimum, error) {
	seen, best := make([]Minimum, points), 0
	for i := range seen {
		var err error
		if seen[i], err = evaluate(ctx, f, lo+(hi-lo)*float64(i)/float64(points-1)); err != nil {
			return seen[i], err
		}
		if seen[i].Value < seen[best].Value {
			best = i
		}
	}
	if math.IsInf(seen[best].Value, 1) {
		return seen[best], nil
	}
	left, right := seen[max(best-1, 0)], seen[min(best+1, points-1)]
	width := right.X - left.X
	b := bracket{lo: left.X, hi: right.X, best: seen[best], second: left, third: right, step: width, earlier: width}
	if right.Value < left.Value {
		b.second, b.third = right, left
	}
	return b.narrow(ctx, f, tolerance)
}

// LogGrid is [Grid] on a log scale, for 0 < lo < hi. The tolerance is relative. Multiplying lo and
// hi by a constant multiplies every trial by it, so that a choice follows a change of units.
func LogGrid(ctx context.Context, f Objective, lo, hi float64, points int, tolerance float64) (Minimum, error) {
	onLogs := func(u float64) (float64, error) { return f(lo * math.Exp(u)) }
	found, err := Grid(ctx, onLogs, 0, math.Log(hi/lo), points, tolerance)
	return Minimum{lo * math.Exp(found.X), found.Value}, err
}

const golden = 0.3819660112501051 // (3 - sqrt(5)) / 2

func evaluate(ctx context.Context, f Objective, x float64) (Minimum, error) {
	if err := ctx.Err(); err != nil {
		return Minimum{}, err
	}
	value, err := f(x)
	if math.IsNaN(value) {
		value = math.Inf(1)
	}
	return Minimum{x, value}, err
}

// bracket is an interval that holds a minimum, with the three best points and the last two steps.
type bracket struct {
	lo, hi              float64
	best, second, third Minimum
	step, earlier       float64
}

func (b *bracket) narrow(ctx context.Context, f Objective, tolerance float64) (Minimum, error) {
	least := max(tolerance/2, 1e-15*(math.Abs(b.lo)+math.Abs(b.hi)))
	for max(b.best.X-b.lo, b.hi-b.best.X) > 2*least {
		trial, err := evaluate(ctx, f, b.next(least))
		if err != nil {
			return trial, err
		}
		b.take(trial)
	}
	return b.best, nil
}

// next returns the point to try, no nearer than least to the best one.
func (b *bracket) next(least float64) float64 {
	x := b.best.X
	room := b.hi - x // towards the farther end
	if x-b.lo > room {
		room = b.lo - x
	}
	r := (x - b.second.X) * (b.best.Value - b.third.Value)
	q := (x - b.third.X) * (b.best.Value - b.second.Value)
	vertex := ((x-b.third.X)*q - (x-b.second.X)*r) / (2 * (r - q)) // NaN fails the tests below
	if math.Abs(b.earlier) > least && math.Abs(vertex) < math.Abs(b.earlier)/2 && b.lo < x+vertex && x+vertex < b.hi {
		b.earlier, b.step = b.step, vertex
		if min(x+vertex-b.lo, b.hi-x-vertex) < 2*least {
			b.step = math.Copysign(least, room)
		}
	} else {
		b.earlier, b.step = room, golden*room
	}
	return x + math.Copysign(max(math.Abs(b.step), least), b.step)
}

func (b *bracket) take(trial Minimum) {
	worse := trial
	switch {
	case trial.Value < b.best.Value:
		worse = b.best
		b.best, b.second, b.third = trial, b.best, b.second
	case trial.Value <= b.second.Value || b.second.X == b.best.X:
		b.second, b.third = trial, b.second
	case trial.Value <= b.third.Value || b.third.X == b.best.X || b.third.X == b.second.X:
		b.third = trial
	}
	if worse.X < b.best.X {
		b.lo = worse.X
	} else {
		b.hi = worse.X
	}
}
