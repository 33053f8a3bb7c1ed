package smooth

import (
	"context"
	"math"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/band"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/parallel"
)

// spectrum is a group in coordinates where B'B and the roughness matrices are all diagonal
// (Demmler and Reinsch 1975), so that a trial costs one pass over the coefficients, whatever the
// number of rows. At the pivots, which are the penalties in the middle of their ranges, the
// system is the identity.
type spectrum struct {
	shares    []float64   // the diagonal of B'B
	roughness [][]float64 // the diagonal for each penalty
	energies  []float64   // the squares of B'y, summed over the rows
	squares   float64     // of the values
	rows      float64
}

func (p *problem) pivot(penalty int) float64 {
	return math.Sqrt(p.ranges[penalty][0]) * math.Sqrt(p.ranges[penalty][1])
}

func (s *spectrum) totals(penalties []float64) (sse, df float64) {
	sse = s.squares
	for k, share := range s.shares {
		system := share
		for i, penalty := range penalties {
			system += penalty * s.roughness[i][k]
		}
		if system < 1e-8 { // a direction that neither the data nor these penalties hold
			return math.NaN(), math.NaN()
		}
		sse -= s.energies[k] / system * (2 - share/system)
		df += share / system
	}
	return sse, df * s.rows
}

// measure sums the energies of a group's rows, which the rotation takes to the spectrum's coordinates.
func (s *spectrum) measure(ctx context.Context, p *problem, g *group, rotation design) error {
	s.energies, s.rows = make([]float64, p.size), float64(len(g.rows))
	var products, rotated array.Matrix
	for rows := range slices.Chunk(g.rows, 1+(1<<15)/p.size) {
		products.Resize(len(rows), p.size)
		for i, row := range rows {
			copy(products.Row(i), p.products.Row(row))
			s.squares += p.squares[row]
		}
		if err := rotation.Apply(ctx, rotated.Resize(len(rows), p.size), products); err != nil {
			return err
		}
		for i := range rows {
			for k, z := range rotated.Row(i) {
				s.energies[k] += z * z
			}
		}
	}
	return nil
}

func denseRows(m array.Matrix) band.Rows {
	return band.Rows{Cols: m.Cols, First: make([]int, m.Rows), Runs: m}
}

// diagonalise replaces by their spectra the groups that would cost more to solve for each trial.
func (j *judge) diagonalise(ctx context.Context) error {
	if slices.ContainsFunc(j.ranges, func(limits [2]float64) bool { return !(decades(limits) <= 16) }) {
		return nil // more than one pivot can resolve
	}
	spectra := make([]*spectrum, len(j.groups))
	err := j.eachGroup(ctx, j.groups, func(w *workspace, i int) (err error) {
		switch g := &j.groups[i]; {
		case j.approximate == nil && j.worthDiagonalising(g):
			spectra[i], err = j.spectrumOf(ctx, w, g)
		case j.approximate != nil && len(g.missing) == 0:
			spectra[i], err = j.approximate(ctx, g)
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
func (p *problem) spectrumOf(ctx context.Context, w *workspace, g *group) (*spectrum, error) {
	if df, err := p.prepare(ctx, w, g, p.design(w, g), []float64{p.pivot(0)}); err != nil || math.IsNaN(df) {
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
	rotation, err := linalg.MulT(ctx, eigen.Vectors, whitener)
	if err != nil {
		return nil, err
	}
	s := &spectrum{shares: eigen.Values, roughness: [][]float64{make([]float64, p.size)}}
	for k, share := range s.shares {
		s.shares[k] = min(max(share, 0), 1)
		s.roughness[0][k] = (1 - s.shares[k]) / p.pivot(0)
	}
	return s, s.measure(ctx, p, g, denseRows(rotation))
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
