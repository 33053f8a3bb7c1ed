package lagcov

import (
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/fault"
)

// FewestCurves is the length below which a series is refused.
const FewestCurves = 8

// The inputs that the analyses of curves in time have in common.
var (
	RoleX = engine.Role{Name: "x", Kinds: engine.OnlyCurves, Required: true, Complete: true, TimeOrder: true}
	RoleY = engine.Role{Name: "y", Kinds: engine.OnlyCurves, Complete: true, TimeOrder: true, PairsWith: "x"}

	RoleNewX = engine.Role{Name: "new_x", Kinds: engine.OnlyCurves, Complete: true, TimeOrder: true, Like: "x", WithModel: true}
)

// CheckLength refuses a series of n curves that is too short.
func CheckLength(n int) error {
	if n < FewestCurves {
		return fault.Input("x", "has %s, but a series needs at least %d", fault.Count(n, "curve"), FewestCurves)
	}
	return nil
}

// CheckLags refuses the named parameter if one of its lags leaves under two pairs among n curves.
func CheckLags(name string, lags []int, n int) error {
	if reach := Reach(lags); reach > max(0, n-2) {
		return fault.Param(name, "reaches lag %d, but %s allow at most %d", reach, fault.Count(n, "curve"), max(0, n-2))
	}
	return nil
}

// CheckRank refuses more components than the curves have independent directions.
func CheckRank(components, rank int) error {
	if components > rank {
		return fault.Param("components", "is %d, but the curves vary in at most %s: ask for fewer, or leave it out", components, fault.Count(rank, "direction"))
	}
	return nil
}
