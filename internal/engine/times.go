package engine

import (
	"context"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
)

// checkSteps refuses a seasonal series whose times skip a step, since every later value would be
// taken for another season.
func checkSteps(role Role, shape dataset.Shape) error {
	if shape.Skip == "" || shape.Period <= 1 {
		return nil
	}
	return fault.Input(role.Name+"/time", "skips from %s, which would shift the seasons after it: add the absent times with null values "+
		"(a file's are added for you), or leave the times out to take the values as consecutive", shape.Skip)
}

// checkTimes warns of skipped times where order is time, and refuses a series that is to run beside
// x but has other dates.
func checkTimes(ctx context.Context, role Role, shape dataset.Shape, d, x *dataset.Dataset) error {
	if shape.Skip != "" && (role.TimeOrder || d.Kind == dataset.Series) {
		Warn(ctx, "uneven_times", "#/inputs/"+role.Name, "the times skip from %s, but wherever order matters the observations are taken as consecutive: "+
			"to keep their places, add the absent times with null values", shape.Skip)
	}
	if x == nil || x.Time.Stamps == nil || d.Time.Stamps == nil || role.Like == "x" {
		return nil
	}
	shared := min(x.Time.Len(), d.Time.Len())
	for _, j := range []int{0, shared - 1} {
		own, _, _ := dataset.ParseStamps(d.Time.Stamps[j : j+1])
		other, _, _ := dataset.ParseStamps(x.Time.Stamps[j : j+1])
		if !own[0].Equal(other[0]) {
			return fault.Input(role.Name+"/time", "has %s where x has %s, and the two are matched by position: give them the same times, or leave these out",
				d.Time.Stamps[j], x.Time.Stamps[j])
		}
	}
	return nil
}
