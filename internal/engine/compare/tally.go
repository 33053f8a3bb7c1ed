package compare

// The kernels here turn a batch's sums over one strip into its statistics. They take half a strip at
// a time, and keep each draw's figures by lane until all the strips are in.
const lanes = width / 2

type byLane [lanes]float64

// meanTally is the task of adding one strip to the statistics of shuffles.
type meanTally struct {
	sums, squares []strip // by draw, for each group but the last and for each excess
	groups        []groupFactors
	excesses      []float64 // the factor in W of each sum of squares, beyond the least
	draws         []meanDraw

	total, weights  strip
	between, within strip // what S and W start from
	threshold       strip // what a statistic must reach, NaN where there is none
	reached         [width]int64
}

// groupFactors are those of a group's squared sum in S and in W.
type groupFactors struct{ between, within float64 }

// meanDraw holds the integrals of S and W, and the greatest S/W.
type meanDraw struct{ between, within, greatest byLane }

func (t *meanTally) addGo(first int) {
	count, others := len(t.draws), len(t.groups)-1
	for d := range t.draws {
		draw := &t.draws[d]
		for lane := range lanes {
			j := first + lane
			between, within, last := t.between[j], t.within[j], t.total[j]
			for k, excess := range t.excesses {
				within += excess * t.squares[k*count+d][j]
			}
			for g, factors := range t.groups {
				sum := last
				if g < others {
					sum = t.sums[g*count+d][j]
				}
				last, between, within = last-sum, between+factors.between*(sum*sum), within-factors.within*(sum*sum)
			}
			draw.between[lane] += t.weights[j] * between
			draw.within[lane] += t.weights[j] * within
			if between >= t.threshold[j]*within {
				t.reached[j]++
			}
			if ratio := between / max(0, within); ratio > draw.greatest[lane] && t.threshold[j] >= 0 {
				draw.greatest[lane] = ratio
			}
		}
	}
}

// signTally is the task of raising the greatest t² of each draw of signs to that within one strip.
type signTally struct {
	sums     []strip // of the residuals with a plus, by draw, for each group
	groups   []signedGroup
	greatest []byLane
}

// signedGroup turns such a sum into the mean m = scale·sum − offset. Signs leave the squares as they
// were, so the squared standard error is spread − shrink·m².
type signedGroup struct {
	offset, spread strip
	scale, shrink  float64
	mean, square   byLane // of the draw at hand
}

func (t *signTally) addGo(first int) {
	for d := range t.greatest {
		for g := range t.groups {
			own, sums := &t.groups[g], &t.sums[g*len(t.greatest)+d]
			for lane := range lanes {
				mean := own.scale*sums[first+lane] - own.offset[first+lane]
				square := own.spread[first+lane] - own.shrink*(mean*mean)
				own.mean[lane], own.square[lane] = mean, square
				for h := range g {
					gap := mean - t.groups[h].mean[lane]
					if ratio := gap * gap / max(0, square+t.groups[h].square[lane]); ratio > t.greatest[d][lane] {
						t.greatest[d][lane] = ratio
					}
				}
			}
		}
	}
}
