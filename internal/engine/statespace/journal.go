package statespace

import "github.com/loeve-fda/loeve/internal/array"

// entry is what the smoother needs of one time, or of a run of times in the steady state.
type entry struct {
	serial           int // tells this use of the entry's memory from the others
	updates          []update
	diffuse          bool
	finite, infinite array.Matrix // the combinations times P and P∞
}

// journal holds the entries of one block of times, and reuses their memory for the next.
type journal struct {
	combinations Sparse
	entries      []*entry
	used, serial int
	byTime       []*entry
}

func (j *journal) reset() { j.used, j.byTime = 0, j.byTime[:0] }

// add notes the time at which r stands.
func (j *journal) add(r *riccati, changed bool) {
	if changed {
		if j.used == len(j.entries) {
			j.entries = append(j.entries, &entry{updates: make([]update, len(r.updates)), finite: array.New(len(j.combinations), r.predicted.Cols)})
		}
		j.fill(j.entries[j.used], r)
		j.used++
	}
	j.byTime = append(j.byTime, j.entries[j.used-1])
}

func (j *journal) fill(e *entry, r *riccati) {
	j.serial++
	e.serial, e.diffuse, e.updates = j.serial, r.unknownBefore.Rows > 0, e.updates[:len(r.sensors.present)]
	for i := range e.updates {
		kept, u := &e.updates[i], r.updates[i]
		u.z, u.gain, u.correction = append(kept.z[:0], u.z...), append(kept.gain[:0], u.gain...), kept.correction
		if u.diffuse {
			u.correction = append(u.correction[:0], r.updates[i].correction...)
		}
		*kept = u
	}
	if e.diffuse && e.infinite.Rows == 0 {
		e.infinite = array.New(e.finite.Rows, e.finite.Cols)
	}
	for c, combination := range j.combinations {
		combination.times(r.predicted, e.finite.Row(c))
		if e.diffuse {
			r.unknownBefore.times(combination, e.infinite.Row(c))
		}
	}
}
