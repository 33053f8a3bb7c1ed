package main

import (
	"cmp"
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/loeve-fda/loeve/internal/engine/catalogue"
	"github.com/loeve-fda/loeve/internal/spec"
)

func listAnalyses() error {
	table, group := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0), ""
	for _, entry := range catalogue.All {
		analysis := spec.Load().Analyses[entry.Name]
		if analysis.Group != group {
			group = analysis.Group
			fmt.Fprintln(table, group)
		}
		fmt.Fprintf(table, "  %s\t%s\n", analysis.Name, analysis.Summary)
	}
	return table.Flush()
}

// describe returns a parameter's help: what it means, what it takes, and its default.
func describe(schema *openapi3.Schema) string {
	inner := spec.Unwrap(schema)
	help := cmp.Or(schema.Description, inner.Description)
	if placeholder(schema) != "bool" {
		help += " Takes " + spec.Expectation(schema) + "."
	}
	if schema.Default != nil {
		help += fmt.Sprintf(" Default: %v.", schema.Default)
	}
	return help
}
