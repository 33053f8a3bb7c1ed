package basis

import "slices"

// Knots that all but coincide at an end, or several that do so inside, leave pieces so short that the
// rounding of their derivatives outweighs the data. Knots that are taken from the times avoid both.

// withoutSlivers drops a knot that is all but at an end, as 0.3 is beside 0.30000000000000004.
func withoutSlivers(knots []float64) []float64 {
	const sliver = 1e-5 // of the next piece
	if len(knots) > 2 && knots[1]-knots[0] < sliver*(knots[2]-knots[1]) {
		knots = slices.Delete(knots, 1, 2)
	}
	if k := len(knots) - 2; k > 0 && knots[k+1]-knots[k] < sliver*(knots[k]-knots[k-1]) {
		knots = slices.Delete(knots, k, k+1)
	}
	return knots
}

// Uncrowded returns the basis with one knot for each crowd that lies within the given distance:
// three knots or more, or two at an end.
func (b Basis) Uncrowded(within float64) Basis {
	var kept []float64
	for first, n := 0, len(b.Knots); first < n; {
		end := first + 1
		for end < n && b.Knots[end]-b.Knots[first] < within {
			end++
		}
		switch {
		case end == n:
			kept = append(kept, b.Knots[n-1])
		case first == 0 || end-first > 2:
			kept = append(kept, b.Knots[first])
		default:
			kept, end = append(kept, b.Knots[first]), first+1
		}
		first = end
	}
	b.Size, b.Knots = b.Size-len(b.Knots)+len(kept), kept
	return b
}
