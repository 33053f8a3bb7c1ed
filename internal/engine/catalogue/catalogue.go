// Package catalogue lists the analyses that the service offers.
package catalogue

import (
	"slices"

	"github.com/loeve-fda/loeve/internal/engine"
)

// All holds every analysis, in the order in which they are shown.
var All []*engine.Analysis

// Find returns the named analysis, or nil.
func Find(name string) *engine.Analysis {
	if i := slices.IndexFunc(All, func(a *engine.Analysis) bool { return a.Name == name }); i >= 0 {
		return All[i]
	}
	return nil
}
