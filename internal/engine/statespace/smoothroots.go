package statespace

import (
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
)

// move is one thing that the filter did to the sources of [roots].
type move struct {
	kind, source, other int
	rotation
	weight float64
}

const (
	turned  = iota // source was rotated with other
	dropped        // the sources from source to before other stopped mattering
	fixed          // source was found to be weight times the innovation with the index other
	leaned         // and, if it was diffuse, weight times the source other besides
)

// flat numbers a diffuse direction among the sources: from −1 down.
func flat(direction int) int { return -1 - direction }

// tape lists the moves of one time.
type tape struct {
	moves     []move
	predicted int // how many came before the observations
}

func (t *tape) add(m move) {
	if t != nil {
		t.moves = append(t.moves, m)
	}
}

// rootSmoother undoes the moves of a filter of [roots], last first. That carries back each source's
// distribution given all the data, with its covariance as a root too.
type rootSmoother struct {
	*smoothing
	frames []frame
	used   int

	sources    array.Matrix // one row each: its mean in each dataset, and then its row of the root
	diffuse    int          // the row of source 0
	width      int          // the columns in use
	combined   array.Matrix // the same for the combinations
	covariance array.Matrix
}

// frame is what the smoother needs of one time.
type frame struct {
	tape
	directions int
	loadings   array.Matrix // of each combination on the diffuse directions, last first, and the other sources
}

func (s *rootSmoother) reset() { s.used = 0 }

func (s *rootSmoother) add(r *riccati, _ bool) {
	if s.used == len(s.frames) {
		s.frames = append(s.frames, frame{})
	}
	f, unknown, root := &s.frames[s.used], r.unknownBefore, r.roots.before
	s.used++
	f.moves = append(f.moves[:0], r.roots.tape.moves...)
	if cap(f.moves) > 2*len(f.moves) { // or each frame would come to keep the room of a compression
		f.moves = slices.Clone(f.moves)
	}
	f.predicted, f.directions = r.roots.tape.predicted, unknown.Rows
	f.loadings.Resize(len(s.Combinations), unknown.Rows+root.Rows)
	for c, combination := range s.Combinations {
		for d := range unknown.Rows {
			f.loadings.Set(c, unknown.Rows+flat(d), combination.Dot(unknown.Row(d)))
		}
		for i := range root.Rows {
			f.loadings.Set(c, unknown.Rows+i, combination.Dot(root.Row(i)))
		}
	}
}

func (s *rootSmoother) end(r *riccati) {
	k, combinations, columns := len(s.model.Mean), len(s.Combinations), s.means.Count
	s.diffuse, s.width = len(s.model.Diffuse), s.means.Count
	if s.Covariance != nil {
		columns += s.diffuse + mostSources(k)
	}
	s.sources = array.New(s.diffuse+mostSources(k), columns)
	s.combined, s.covariance = array.New(combinations, columns), array.New(combinations, combinations)
	s.restore(0, r.roots.now.Rows)
}

func (s *rootSmoother) source(i int) []float64 { return s.sources.Row(s.diffuse + i)[:s.width] }

func (s *rootSmoother) stepBack(t, place int) {
	f, datasets := &s.frames[place], s.means.Count
	s.undo(t, f.moves[f.predicted:])
	for c := range s.Combinations {
		sum := s.combined.Row(c)[:s.width]
		clear(sum)
		for i, loading := range f.loadings.Row(c) {
			if loading != 0 {
				addScaled(sum, loading, s.source(i-f.directions))
			}
		}
		for d, shift := range sum[:datasets] {
			means := s.means.Matrix(d)
			means.Data[c*means.Cols+t] += shift
		}
		for b := 0; b <= c && s.Covariance != nil; b++ {
			v := dot(sum[datasets:], s.combined.Row(b)[datasets:s.width])
			s.covariance.Set(b, c, v)
			s.covariance.Set(c, b, v)
		}
	}
	if s.Covariance != nil {
		s.Covariance(t, s.covariance)
	}
	s.undo(t, f.moves[:f.predicted])
}

func (s *rootSmoother) undo(t int, moves []move) {
	for _, m := range slices.Backward(moves) {
		switch m.kind {
		case turned:
			m.apply(s.source(m.other), s.source(m.source), 0)
		case dropped:
			s.restore(m.source, m.other)
		case leaned:
			addScaled(s.source(m.source), m.weight, s.source(m.other))
		case fixed:
			row := s.sources.Row(s.diffuse + m.source)
			clear(row)
			for d := range s.means.Count {
				row[d] = m.weight * s.innovations.Matrix(t).At(d, m.other)
			}
		}
	}
}

// restore brings back the sources from lo to hi − 1, of which no later observation says anything.
func (s *rootSmoother) restore(lo, hi int) {
	clear(s.sources.Data[(s.diffuse+lo)*s.sources.Cols:])
	if s.Covariance == nil {
		return
	}
	s.narrow(lo)
	for i := lo; i < hi; i++ {
		s.sources.Set(s.diffuse+i, s.width, 1)
		s.width++
	}
}

// narrow makes the root of the sources before end triangular, by Householder reflections of its columns.
func (s *rootSmoother) narrow(end int) {
	column := s.means.Count
	for i := -s.diffuse; i < end; i++ {
		v := s.source(i)[column:]
		norm := math.Sqrt(dot(v, v))
		if norm < 1e-140 { // its square has no digits left
			clear(v)
			continue
		}
		norm = math.Copysign(norm, v[0])
		v[0] += norm
		for j := i + 1; j < end; j++ {
			row := s.source(j)[column:]
			addScaled(row, -dot(v, row)/(norm*v[0]), v)
		}
		clear(v)
		v[0], column = -norm, column+1
	}
	s.width = column
}
