package handlers

import (
	"net/http"
	"slices"
	"sync"

	"github.com/loeve-fda/loeve/internal/dataset"
)

// listAnalyses joins what the spec says of each analysis with what its roles declare.
func (a *api) listAnalyses() handler {
	type input struct {
		Role        string         `json:"role"`
		Description string         `json:"description"`
		Kinds       []dataset.Kind `json:"kinds"`
		Required    bool           `json:"required"`
		WithModel   bool           `json:"with_model"`
	}
	type param struct {
		Name     string `json:"name"`
		Required bool   `json:"required"`
		Schema   any    `json:"schema"`
	}
	type entry struct {
		Name        string            `json:"name"`
		Group       string            `json:"group"`
		Summary     string            `json:"summary"`
		Description string            `json:"description"`
		Reusable    bool              `json:"reusable"`
		Inputs      []input           `json:"inputs"`
		Params      []param           `json:"params"`
		Bulky       []string          `json:"bulky"`
		Chainable   map[string]string `json:"chainable"`
		Example     any               `json:"example"`
	}
	entries := sync.OnceValue(func() (entries []entry) {
		for _, analysis := range a.Jobs.Analyses {
			d := a.Jobs.Spec.Analyses[analysis.Name]
			e := entry{d.Name, d.Group, d.Summary, d.Description, analysis.Reusable, []input{}, []param{}, d.Bulky, d.Chainable, d.Example}
			for _, role := range analysis.Roles {
				e.Inputs = append(e.Inputs, input{role.Name, d.Inputs.Properties[role.Name].Value.Description, role.Kinds, role.Required, role.WithModel})
			}
			for _, name := range d.ParamOrder {
				e.Params = append(e.Params, param{name, slices.Contains(d.Params.Required, name), a.Jobs.Spec.Inline(d.Params.Properties[name].Value)})
			}
			entries = append(entries, e)
		}
		return entries
	})
	return func(c *call) error {
		return c.reply(http.StatusOK, map[string]any{"analyses": entries(), "reading_options": a.Jobs.Spec.ReadingOptions()})
	}
}
