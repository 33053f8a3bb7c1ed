package tests

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/loeve-fda/loeve/internal/spec"
)

// referenceCase is a request with a known answer; testdata/README.md describes the form.
type referenceCase struct {
	Request object
	Expect  []rule
	Refused []string
}

type rule struct {
	Path     string
	Value    json.RawMessage
	Rtol     *float64
	Atol     float64
	MaxRMSE  *float64 `json:"max_rmse"`
	UpToSign string   `json:"up_to_sign"`
	Min, Max *float64
}

func referenceCases(t *testing.T) map[string]referenceCase {
	paths, _ := filepath.Glob("testdata/cases/*.json")
	cases := map[string]referenceCase{}
	for _, path := range paths {
		var c referenceCase
		text, err := os.ReadFile(path)
		if err = cmp.Or(err, json.Unmarshal(text, &c)); err != nil {
			t.Fatal(err)
		}
		inputs, _ := c.Request["inputs"].(object)
		for role, source := range inputs {
			if file, ok := source.(object)["file"].(string); ok {
				inputs[role] = sample(t, file)
			}
		}
		cases[strings.TrimSuffix(filepath.Base(path), ".json")] = c
	}
	return cases
}

func TestReferenceCases(t *testing.T) {
	s := start(t)
	for name, c := range referenceCases(t) {
		t.Run(name, func(t *testing.T) {
			r := s.in(t).post("/v1/jobs", c.Request, "Prefer", "wait=60")
			if c.Refused != nil {
				problem := strings.ToLower(r.text("detail") + r.text("error.detail"))
				named := slices.ContainsFunc(c.Refused, func(word string) bool { return strings.Contains(problem, strings.ToLower(word)) })
				if r.status >= http.StatusInternalServerError || !named {
					t.Fatalf("want a refusal that names one of %q: %.400s", c.Refused, r.body)
				}
				return
			}
			result := r.is(http.StatusOK).has("status", "succeeded").at("result")
			if err := spec.Check(spec.Load().Analyses[r.text("analysis")].Result, result, "#"); err != nil {
				t.Error(err)
			}
			for _, rule := range c.Expect {
				if err := rule.check(pick(result, strings.Split(rule.Path, "."))); err != nil {
					t.Errorf("%s: %v", rule.Path, err)
				}
			}
		})
	}
}

// pick follows a path whose steps are keys, indices, * or slices such as 0:3 and ::10.
func pick(node any, steps []string) any {
	if len(steps) == 0 {
		return node
	}
	list, isList := node.([]any)
	if !isList {
		members, _ := node.(object)
		if member, found := members[steps[0]]; found {
			return pick(member, steps[1:])
		}
		return "absent"
	}
	bounds, parts := []int{0, len(list), 1}, strings.Split(steps[0], ":")
	for i, part := range parts {
		if n, err := strconv.Atoi(part); err == nil && n < 0 {
			bounds[i] = len(list) + n
		} else if err == nil {
			bounds[i] = n
		}
	}
	picked := []any{}
	for i := bounds[0]; i < min(bounds[1], len(list)); i += bounds[2] {
		if picked = append(picked, pick(list[i], steps[1:])); len(parts) == 1 && steps[0] != "*" {
			return picked[0]
		}
	}
	return picked
}

// flatten returns the leaves of nested lists, and the lengths of the lists.
func flatten(node any) (leaves []any, shape []int) {
	list, ok := node.([]any)
	if !ok {
		return []any{node}, nil
	}
	shape = []int{len(list)}
	for _, item := range list {
		l, s := flatten(item)
		leaves, shape = append(leaves, l...), append(shape, s...)
	}
	return leaves, shape
}

func (r rule) check(node any) error {
	got, shape := flatten(node)
	if r.Min != nil || r.Max != nil {
		outside := func(leaf any) bool {
			v, ok := leaf.(float64)
			return !ok || r.Min != nil && v < *r.Min || r.Max != nil && v > *r.Max
		}
		if len(got) == 0 || slices.ContainsFunc(got, outside) {
			return fmt.Errorf("%.100s is out of bounds", fmt.Sprint(got))
		}
	}
	if r.Value == nil {
		return nil
	}
	var value any
	json.Unmarshal(r.Value, &value)
	want, wantShape := flatten(value)
	if !slices.Equal(shape, wantShape) {
		return fmt.Errorf("has the shape %v, want %v", shape, wantShape)
	}
	signs := r.signs(got, want, shape)
	var largest, squares, scale, count float64
	for i := range want {
		g, isNumber := got[i].(float64)
		w, wantsNumber := want[i].(float64)
		if isNumber && wantsNumber {
			difference := math.Abs(signs(i)*g - w)
			largest, squares, scale, count = max(largest, difference), squares+difference*difference, max(scale, math.Abs(w)), count+1
		} else if fmt.Sprint(got[i]) != fmt.Sprint(want[i]) {
			return fmt.Errorf("has %v, want %v", got[i], want[i])
		}
	}
	distance, limit := largest, r.Atol+*cmp.Or(r.Rtol, new(1e-8))*scale
	if r.MaxRMSE != nil {
		distance, limit = math.Sqrt(squares/count), *r.MaxRMSE
	}
	if distance > limit {
		return fmt.Errorf("is off by %.3g, and %.3g is allowed", distance, limit)
	}
	return nil
}

// signs returns the sign that turns each leaf's row or column towards the wanted one.
func (r rule) signs(got, want []any, shape []int) func(leaf int) float64 {
	if r.UpToSign == "" {
		return func(int) float64 { return 1 }
	}
	line := func(leaf int) int {
		return map[string]int{"rows": leaf / shape[1], "columns": leaf % shape[1]}[r.UpToSign]
	}
	products := map[int]float64{}
	for i := range want {
		products[line(i)] += got[i].(float64) * want[i].(float64)
	}
	return func(leaf int) float64 { return math.Copysign(1, products[line(leaf)]) }
}
