package fault

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Unknown refuses a name that is not among the known ones, and suggests the nearest of them.
// What is the sort of name, such as "parameter".
func Unknown(pointer, what, name string, known []string) error {
	if len(known) == 0 {
		return At(pointer, "unknown %s %s: none is taken here", what, Quote(name))
	}
	typed := strings.ToLower(name[:min(len(name), 100)])
	distance := func(candidate string) int {
		lower := strings.ToLower(candidate)
		d := levenshtein.ComputeDistance(typed, lower)
		if len(typed) > 2 && strings.Contains(lower, typed) {
			return min(d, 1)
		}
		return d
	}
	known = slices.Sorted(slices.Values(known))
	nearest := slices.MinFunc(known, func(a, b string) int { return distance(a) - distance(b) })
	return At(pointer, "unknown %s %s: did you mean %s?", what, Quote(name), Quote(nearest))
}
