package outliers

import (
	"cmp"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
)

// rounding is the difference below which two depths, or two distances, count as equal.
const rounding = 1e-12

// Envelope is the band between two curves.
type Envelope struct {
	Lower []float64 `json:"lower"`
	Upper []float64 `json:"upper"`
}

// Boxplot is the functional boxplot of Sun and Genton (2011).
type Boxplot struct {
	MedianIndex int       `json:"median_index"`
	Median      []float64 `json:"median"`
	Central     Envelope  `json:"central"`
	Fences      Envelope  `json:"fences"`
	Whiskers    Envelope  `json:"whiskers"`
}

// boxplot returns the boxplot of the given rows, and those of them that leave its fences.
func boxplot(values array.Matrix, rows []int, depth []float64, factor float64) (box Boxplot, outside []int) {
	order := byDepth(depth)
	half := (len(rows) + 1) / 2
	box.MedianIndex = rows[order[0]]
	box.Median = values.Row(box.MedianIndex)
	box.Central = Envelope{box.Median, box.Median}.clone()
	for _, i := range order[1:half] {
		box.Central.cover(values.Row(rows[i]))
	}
	box.Fences, box.Whiskers = box.Central.clone(), box.Central.clone()
	for j, lower := range box.Central.Lower {
		margin := factor * (box.Central.Upper[j] - lower)
		box.Fences.Lower[j] -= margin
		box.Fences.Upper[j] += margin
	}
	for _, i := range order[half:] {
		if curve := values.Row(rows[i]); box.Fences.holds(curve) {
			box.Whiskers.cover(curve)
		} else {
			outside = append(outside, rows[i])
		}
	}
	return box, outside
}

// byDepth orders the curves from the deepest, the earlier first where depths differ by rounding alone.
func byDepth(depth []float64) []int {
	order := make([]int, len(depth))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(depth[b], depth[a]) })
	for lo, hi := 0, 1; lo < len(order); lo, hi = hi, hi+1 {
		for hi < len(order) && depth[order[lo]]-depth[order[hi]] <= rounding {
			hi++
		}
		slices.Sort(order[lo:hi])
	}
	return order
}

func (e Envelope) clone() Envelope { return Envelope{slices.Clone(e.Lower), slices.Clone(e.Upper)} }

func (e Envelope) cover(curve []float64) {
	for j, v := range curve {
		if v < e.Lower[j] {
			e.Lower[j] = v
		} else if v > e.Upper[j] {
			e.Upper[j] = v
		}
	}
}

// holds reports whether the curve stays in the band. Rounded data often lie exactly on a fence,
// and then the fence's own rounding, which changes with the unit, must not put them outside.
func (e Envelope) holds(curve []float64) bool {
	for j, v := range curve {
		if slack := rounding * (e.Upper[j] - e.Lower[j]); v < e.Lower[j]-slack || v > e.Upper[j]+slack {
			return false
		}
	}
	return true
}
