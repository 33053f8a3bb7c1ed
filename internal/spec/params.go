package spec

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/loeve-fda/loeve/internal/fault"
)

// FillParams validates a job's parameters, and returns them with the defaults filled in and a seed
// drawn if the analysis takes one. If the job applies a model, fitted holds the parameters that it
// was fitted with, which the job inherits.
func (a *Analysis) FillParams(given map[string]any, fitted json.RawMessage) (json.RawMessage, error) {
	params := map[string]any{}
	if fitted != nil {
		if err := json.Unmarshal(fitted, &params); err != nil {
			return nil, err
		}
		for _, name := range slices.Sorted(maps.Keys(given)) {
			if property := a.Params.Properties[name]; property != nil && Extension(property.Value, "x-with-model") != true {
				return nil, fault.Param(name, "was settled when the model was fitted: leave it out, or fit again without model")
			}
		}
	}
	maps.Copy(params, given)
	if _, seeded := params["seed"]; !seeded && a.Params.Properties["seed"] != nil {
		params["seed"] = float64(rand.Int32())
	}
	if err := Check(a.Params, params, "#/params"); err != nil {
		return nil, err
	}
	return json.Marshal(params)
}

// CheckInclude refuses a name that is not one of the analysis's bulky fields.
func (a *Analysis) CheckInclude(include []string) error {
	for i, name := range include {
		if !slices.Contains(a.Bulky, name) {
			return fault.Unknown(fmt.Sprintf("#/include/%d", i), "bulky field", name, a.Bulky)
		}
	}
	return nil
}
