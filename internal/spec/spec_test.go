package spec

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
)

// Validation covers every example and default too.
func TestTheServedDescriptionIsValid(t *testing.T) {
	text, err := YAML()
	if err != nil {
		t.Fatal(err)
	}
	doc, err := openapi3.NewLoader().LoadFromData(text)
	if err == nil {
		err = doc.Validate(t.Context())
	}
	if err != nil {
		t.Fatalf("%.2000s", err)
	}
}

func TestEveryParameterAndFieldIsDescribed(t *testing.T) {
	for name, a := range Load().Analyses {
		for _, schema := range []*openapi3.Schema{a.Inputs, a.Params, a.Result} {
			for field, property := range schema.Properties {
				if property.Value.Description+Unwrap(property.Value).Description == "" {
					t.Errorf("%s: %s has no description", name, field)
				}
			}
		}
	}
}

func TestRefusalsNameThePlaceAndTheWayOut(t *testing.T) {
	for params, want := range map[string]string{
		`{"components": 0}`:             "#/params/components: is 0, but must be an integer, at least 1",
		`{"components": "3"}`:           `#/params/components: is "3", but must be an integer`,
		`{"Components": 3}`:             `did you mean "components"?`,
		`{"gaps": "fill"}`:              `must be one of "interpolate", "drop", "refuse"`,
		`{"basis": {"sise": 3}}`:        `#/params/basis/sise: unknown parameter "sise": did you mean "size"?`,
		`{"basis": {"knots": [1, {}]}}`: "#/params/basis/knots/1: is an object, but must be a number",
		`{"grid": [0, "1"]}`:            "#/params/grid/1",
	} {
		var given map[string]any
		json.Unmarshal([]byte(params), &given)
		if _, err := Load().Analyses["fpca"].FillParams(given, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error = %v\nwant %s", params, err, want)
		}
	}
}

func TestParametersAreReadAsTyped(t *testing.T) {
	params := Load().Analyses["fpca"].Params.Properties
	for typed, want := range map[string]string{
		"components=3": "float64 3", "gaps=drop": "string drop", "grid=0,1.5": "[]interface {} [0 1.5]", `basis={"size":5}`: "map[string]interface {} map[size:5]",
		"basis=fourier": "map[string]interface {} map[type:fourier]", "basis={size": "string {size",
	} {
		name, text, _ := strings.Cut(typed, "=")
		if value := FromText(params[name].Value, text); fmt.Sprintf("%T %v", value, value) != want {
			t.Errorf("%s was read as the %T %v", typed, value, value)
		}
	}
}
