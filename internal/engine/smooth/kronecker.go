package smooth

import (
	"context"
	"errors"

	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/band"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
)

// marginal holds one axis's cross-products B'B, roughness matrix R and Gram matrix J.
// A surface with no gaps has the system B'B ⊗ B'B + λ₀ R ⊗ J + λ₁ J ⊗ R.
type marginal struct{ cross, roughness, gram band.Symmetric }

// diagonals is a marginal in coordinates where B'B and R are diagonal. J is nearly so, since a sum
// over the points is nearly an integral.
type diagonals struct {
	vectors                array.Matrix
	cross, roughness, gram []float64
}

func (m marginal) diagonals(ctx context.Context, pivot float64) (d diagonals, err error) {
	eigen, err := linalg.Diagonalise(ctx, m.cross.Dense(), m.roughness.Dense(), pivot)
	if err != nil {
		return d, err
	}
	weighted, err := linalg.Mul(ctx, eigen.Vectors, m.gram.Dense())
	if err != nil {
		return d, err
	}
	d.vectors = eigen.Vectors
	for k, share := range eigen.Values {
		share = min(max(share, 0), 1)
		d.cross, d.roughness = append(d.cross, share), append(d.roughness, (1-share)/pivot)
		d.gram = append(d.gram, linalg.Dot(weighted.Row(k), eigen.Vectors.Row(k)))
	}
	// Among the functions with no roughness the coordinates are up to rounding, and only their mean of J is not.
	free := d.gram[:floats.Count(func(share float64) bool { return share > 1-1e-9 }, eigen.Values)]
	mean := floats.Sum(free) / float64(len(free))
	for k := range free {
		free[k] = mean
	}
	return d, nil
}

// kroneckerSpectrum diagonalises each axis by itself, and keeps only the diagonal of each J. That
// changes the penalty a little, so its best penalties are where the exact search starts.
func (p *problem) kroneckerSpectrum(ctx context.Context, g *group, marginals [2]marginal) (*spectrum, error) {
	var axes [2]diagonals
	for axis, m := range marginals {
		other := marginals[1-axis]
		var err error
		axes[axis], err = m.diagonals(ctx, p.pivot(axis)*other.gram.Trace()/other.cross.Trace())
		if errors.Is(err, linalg.ErrSingular) {
			return nil, nil
		}
		if err != nil {
			return nil, err
		}
	}
	first, last := axes[0], axes[1]
	s := &spectrum{shares: make([]float64, p.size), roughness: [][]float64{make([]float64, p.size), make([]float64, p.size)}}
	if err := s.measure(ctx, p, g, tensor{denseRows(first.vectors), denseRows(last.vectors)}); err != nil {
		return nil, err
	}
	for k := range p.size {
		i, j := k/len(last.cross), k%len(last.cross)
		share, along, across := first.cross[i]*last.cross[j], first.roughness[i]*last.gram[j], first.gram[i]*last.roughness[j]
		system := share + p.pivot(0)*along + p.pivot(1)*across
		s.shares[k], s.roughness[0][k], s.roughness[1][k] = share/system, along/system, across/system
		s.energies[k] /= system
	}
	return s, nil
}
