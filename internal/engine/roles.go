package engine

import (
	"maps"
	"slices"
	"strings"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
)

// Role declares one input of an analysis.
type Role struct {
	Name     string
	Kinds    []dataset.Kind
	Required bool

	// Complete makes nulls in curves follow the parameter gaps, and refuses them in surfaces and series.
	Complete bool
	// TimeOrder says that the rows are consecutive in time, so that none may be left out.
	TimeOrder bool
	// PairsWith names an earlier role with the same observations: rows of curves, columns of series.
	PairsWith string
	// Like names an earlier role whose kind and grid, or whose variables, this one must have.
	Like string
	// WithModel allows the role in a job that applies an earlier fit.
	WithModel bool
}

// The usual lists of kinds.
var (
	OnlyCurves = []dataset.Kind{dataset.Curves}
	OnlySeries = []dataset.Kind{dataset.Series}
)

// Shapes tells [Definition.Check] and [Definition.Memory] of a request's inputs. In a job that
// applies a model, the roles that it was fitted on are there too.
type Shapes struct {
	byRole  map[string]dataset.Shape
	include []string
}

func shapesOf(request Request) Shapes {
	if request.Fitted == nil {
		return Shapes{request.Shapes, request.Include}
	}
	all := maps.Clone(request.Fitted)
	maps.Copy(all, request.Shapes)
	return Shapes{all, request.Include}
}

// Of returns the shape of an input, which is zero if it was left out.
func (s Shapes) Of(role string) dataset.Shape { return s.byRole[role] }

// Has reports whether an input was given.
func (s Shapes) Has(role string) bool { return s.byRole[role].Kind != "" }

// Size returns an input's rows and columns as floats, whose products cannot overflow.
func (s Shapes) Size(role string) (rows, columns float64) {
	return float64(s.byRole[role].Rows), float64(s.byRole[role].Columns)
}

// Bulky returns count if a bulky field of that many numbers will be computed, and else 0.
func (s Shapes) Bulky(field string, count float64) float64 {
	if wanted(s.include, field, count) {
		return count
	}
	return 0
}

// CheckRoles refuses unknown and absent inputs.
func (a *Analysis) CheckRoles(given []string, withModel bool) error {
	var known []string
	for _, role := range a.Roles {
		if role.WithModel || !withModel {
			known = append(known, role.Name)
		}
	}
	for _, name := range slices.Sorted(slices.Values(given)) {
		switch at := fault.Child("#/inputs", name); {
		case slices.Contains(known, name):
		case withModel:
			return fault.At(at, "cannot be given with a model, which is fitted already: give the new data as %s", strings.Join(known[:min(4, len(known))], " or "))
		default:
			return fault.Unknown(at, "input", name, known)
		}
	}
	if withModel && !a.forecasts && !slices.Contains(given, "new_x") {
		return fault.Input("new_x", "is required with a model: give the data to apply it to")
	}
	for _, role := range a.Roles {
		if role.Required && !withModel && !slices.Contains(given, role.Name) {
			return fault.Input(role.Name, `is required: give %s inline, as {"dataset": id} or as {"job": id}`, kindList(role.Kinds))
		}
	}
	return nil
}

// These keep fourth powers, and sums of them, far from overflow and underflow.
const largestValue, smallestScale = 1e60, 1e-60

func (a *Analysis) checkShapes(request Request) error {
	if err := a.CheckRoles(slices.Collect(maps.Keys(request.Shapes)), request.Fitted != nil); err != nil {
		return err
	}
	for _, role := range a.Roles {
		shape, given := request.Shapes[role.Name]
		if !given {
			continue
		}
		if !slices.Contains(role.Kinds, shape.Kind) {
			return fault.Input(role.Name, "is of the kind %s, but %s takes %s here", shape.Kind, a.Name, kindList(role.Kinds))
		}
		if shape.Largest > largestValue {
			return fault.Input(role.Name, "has a value of size %g, and past %g its powers overflow: use larger units, or null if it marks a missing value",
				shape.Largest, largestValue)
		}
		if shape.Largest > 0 && shape.Largest < smallestScale {
			return fault.Input(role.Name, "has no value above %g in size, and below %g their powers underflow: use smaller units", shape.Largest, smallestScale)
		}
		if err := checkSteps(role, shape); err != nil {
			return err
		}
		partner, paired := request.Shapes[role.PairsWith]
		byID := shape.HasIDs && partner.HasIDs && shape.Kind != dataset.Series && partner.Kind != dataset.Series
		if paired && !byID { // with ids, pairing can name the rows at fault
			if err := checkCounts(role, observations(shape), observations(partner)); err != nil {
				return err
			}
		}
	}
	return nil
}

func kindList(kinds []dataset.Kind) string {
	names := make([]string, len(kinds))
	for i, kind := range kinds {
		names[i] = string(kind)
	}
	return strings.Join(names, " or ")
}
