package describe

import (
	"context"
	"math"
	"math/bits"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/parallel"
)

const (
	wordRows = 64 // rows whose presence is held in one word
	bandCols = 96 // columns whose sums are gathered together

	// leastKept is the share of a sum of squares that must outlive the subtractions. With less,
	// more than 4 digits are lost, and the pair is computed afresh.
	leastKept = 1e-4
)

func (s *sample) words() int { return (s.Rows + wordRows - 1) / wordRows }

// present returns a bit for each row, set if column j has a value there.
func (s *sample) present(j int) []uint64 { return s.presence[j*s.words():][:s.words()] }

// markPresent readies the sample for [sample.present], unless it is ready.
func (s *sample) markPresent(ctx context.Context) error {
	if s.presence != nil {
		return nil
	}
	s.presence = make([]uint64, s.Cols*s.words())
	scratch := func() []uint64 { return make([]uint64, s.Cols) }
	return parallel.ForWith(ctx, s.words(), scratch, func(words []uint64, w int) error {
		clear(words)
		for r := min((w+1)*wordRows, s.Rows) - 1; r >= w*wordRows; r-- {
			shiftIn(words, s.Row(r))
		}
		for j, word := range words {
			s.present(j)[w] = word
		}
		return nil
	})
}

// shiftIn gives each word a new lowest bit, set if its value is present.
func shiftIn(words []uint64, values []float64) {
	for j, v := range values[:len(words)] {
		var bit uint64
		if !math.IsNaN(v) {
			bit = 1
		}
		words[j] = words[j]<<1 | bit
	}
}

// countBoth counts the bits that are set in both a and b.
func countBoth(a, b []uint64) float64 {
	count := 0
	for w, word := range b[:len(a)] {
		count += bits.OnesCount64(a[w] & word)
	}
	return float64(count)
}

// mostlyPresent reports whether it is quicker to take a column's missing rows from a total than to
// add up the others.
func (s *sample) mostlyPresent(j int) bool { return 2*s.Count[j] >= s.Rows }

// presentSums holds the sum and the sum of squares of each centred column of x, over the rows that
// have a value in each column of y.
type presentSums struct {
	x, y  *sample
	bands []array.Matrix // for each band of x: a row for each column of y, of two sums a column of x
}

// at returns the sum and the centred sum of squares of the n values in column i of x where y has
// column j, and whether they have kept their digits.
func (p presentSums) at(i, j int, n float64) (sum, squares float64, sure bool) {
	sums := p.bands[i/bandCols].Row(j)[2*(i%bandCols):]
	sum, squares = sums[0], sums[1]
	largest := squares
	if p.y.mostlyPresent(j) {
		largest = p.x.Variance[i] * float64(p.x.Count[i]-1)
	}
	squares -= sum * sum / n
	return sum, squares, squares >= leastKept*largest
}

func sumsWherePresent(ctx context.Context, x, y *sample) (presentSums, error) {
	p := presentSums{x, y, make([]array.Matrix, (x.Cols+bandCols-1)/bandCols)}
	return p, parallel.Chunks(ctx, x.Cols, bandCols, func(lo, hi int) error {
		band := linalg.Of(x.Matrix).Centered(x.Mean).Cols(lo, hi)
		sums, terms, total := array.New(y.Cols, 2*(hi-lo)), array.New(wordRows, 2*(hi-lo)), make([]float64, 2*(hi-lo))
		var centred array.Matrix
		for w := 0; w < x.words() && ctx.Err() == nil; w++ {
			centred = band.Rows(w*wordRows, min((w+1)*wordRows, x.Rows)).MatrixIn(centred.Data)
			setTerms(terms.Data, centred.Data)
			all := ^uint64(0) >> (wordRows - centred.Rows)
			addRows(total, terms, all)
			for j := range y.Cols {
				chosen := y.present(j)[w]
				if y.mostlyPresent(j) {
					chosen ^= all
				}
				addRows(sums.Row(j), terms, chosen)
			}
		}
		for j := range y.Cols {
			for k, row := 0, sums.Row(j); y.mostlyPresent(j) && k < len(row); k++ {
				row[k] = total[k] - row[k]
			}
		}
		p.bands[lo/bandCols] = sums
		return ctx.Err()
	})
}

// setTerms sets u and u² for each centred value u, or zeros for a null.
func setTerms(terms, centred []float64) {
	for k, u := range centred {
		u = zeroIfMissing(u)
		terms[2*k+1], terms[2*k] = u*u, u
	}
}

// addRows adds to sums the rows of terms whose bits are set.
func addRows(sums []float64, terms array.Matrix, chosen uint64) {
	for ; chosen != 0; chosen &= chosen - 1 {
		linalg.Axpy(1, terms.Row(bits.TrailingZeros64(chosen)), sums)
	}
}
