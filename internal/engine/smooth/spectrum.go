package smooth

import (
	"context"
	"math"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/band"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// spectrum is a group in coordinates where B'B and the roughness matrix R are both diagonal
// (Demmler and Reinsch 1975), so that a trial penalty costs one pass over the coefficients,
// whatever the number of rows. There B'B + pivot R is the identity.
type spectrum struct {
	pivot    float64
	shares   []float64 // the diagonal of B'B
	energies []float64 // the squares of B'y, summed over the rows
	squares  float64   // of the values
	rows     float64
}

func (s *spectrum) totals(penalty float64) (sse, df float64) {
	sse = s.squares
	for k, share := range s.shares {
		inverse := 1 / (share + penalty/s.pivot*(1-share))
		if inverse > 1e8 { // a direction that neither the data nor this penalty hold
			return math.NaN(), math.NaN()
		}
		sse -= s.energies[k] * inverse * (2 - share*inverse)
		df += share * inverse
	}
	return sse, df * s.rows
}

// diagonalise replaces by their spectra the groups that would cost more to solve for each trial.
func (j *judge) diagonalise(ctx context.Context) error {
	limits := j.ranges[0]
	if decades(limits) > 16 { // more than one pivot can resolve
		return nil
	}
	spectra := make([]*spectrum, len(j.groups))
	err := parallel.ForWith(ctx, len(j.groups), j.newWorkspace, func(w *workspace, i int) (err error) {
		if g := &j.groups[i]; j.worthDiagonalising(g) {
			spectra[i], err = j.spectrumOf(ctx, w, g, math.Sqrt(limits[0])*math.Sqrt(limits[1]))
		}
		return err
	})
	j.solved = nil
	for i, s := range spectra {
		if s == nil {
			j.solved = append(j.solved, j.groups[i])
		} else {
			j.spectra = append(j.spectra, *s)
		}
	}
	return err
}

// worthDiagonalising compares rough counts of operations, weighted by their measured speeds.
func (p *problem) worthDiagonalising(g *group) bool {
	const trials = 20
	size, width, rows := float64(p.size), float64(p.width), float64(len(g.rows))
	solving := size*width*(width+20) + rows*(4*size*width+4*float64(g.points))
	return size*size*(2*size+rows/10) < trials*solving
}

// spectrumOf returns nil if the group's fit is not determined.
func (p *problem) spectrumOf(ctx context.Context, w *workspace, g *group, pivot float64) (*spectrum, error) {
	if df, err := p.prepare(ctx, w, g, p.design(g), []float64{pivot}); err != nil || math.IsNaN(df) {
		return nil, err
	}
	whitener := linalg.Identity(p.size) // becomes the transpose of the inverse Cholesky factor
	cross := w.cross.Dense()
	err := whitenRows(ctx, w.factor, whitener, cross)
	if cross = cross.Transpose(); err == nil {
		err = whitenRows(ctx, w.factor, cross)
	}
	if err != nil {
		return nil, err
	}
	eigen, err := linalg.EigenSym(ctx, cross)
	if err != nil {
		return nil, err
	}
	rotation, err := linalg.MulT(ctx, whitener, eigen.Vectors)
	s := &spectrum{pivot: pivot, shares: eigen.Values, energies: make([]float64, p.size), rows: float64(len(g.rows))}
	for k, share := range s.shares {
		s.shares[k] = min(max(share, 0), 1)
	}
	const batch = 512
	for lo := 0; lo < len(g.rows) && err == nil; lo += batch {
		rows := g.rows[lo:min(lo+batch, len(g.rows))]
		var rotated array.Matrix
		rotated, err = linalg.Mul(ctx, p.products.Pick(rows), rotation)
		for i := range rotated.Rows {
			s.squares += p.squares[rows[i]]
			for k, z := range rotated.Row(i) {
				s.energies[k] += z * z
			}
		}
	}
	return s, err
}

func whitenRows(ctx context.Context, f *band.Factor, matrices ...array.Matrix) error {
	return parallel.Chunks(ctx, matrices[0].Rows, 32, func(lo, hi int) error {
		for _, m := range matrices {
			for i := lo; i < hi; i++ {
				f.Whiten(m.Row(i))
			}
		}
		return nil
	})
}
