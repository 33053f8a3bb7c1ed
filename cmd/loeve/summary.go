package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/loeve-fda/loeve/client"
	"github.com/loeve-fda/loeve/internal/spec"
	"github.com/loeve-fda/loeve/internal/tree"
)

const (
	shownValues = 8
	shownSeries = 3
)

// longAxes grow with the data, so a field along one of them is a table and no key figure.
var longAxes = []string{"grid", "x_grid", "y_grid", "axes", "ids", "new_ids", "labels", "time", "frequencies", "origins", "candidates"}

// isKeyFigure reports whether a field, or a part of it, belongs in a summary.
func isKeyFigure(name string, schema *openapi3.Schema) bool {
	axes, _ := spec.Extension(schema, "x-axes").([]any)
	if slices.Contains(longAxes, name) || len(axes) > 1 || len(axes) == 1 && slices.Contains(longAxes, axes[0].(string)) {
		return false
	}
	members := membersOf(schema)
	for member, part := range members {
		if isKeyFigure(member, part.Value) {
			return true
		}
	}
	return members == nil
}

// membersOf returns the properties of an object, or of the objects in a list.
func membersOf(schema *openapi3.Schema) openapi3.Schemas {
	if schema = spec.Unwrap(schema); schema.Items != nil {
		return membersOf(schema.Items.Value)
	}
	return schema.Properties
}

// printSummary fetches and prints a result's key figures.
func printSummary(ctx context.Context, c *client.Client, job *client.Job) error {
	analysis, err := spec.Load().Analysis("", job.Analysis)
	if err != nil {
		return err
	}
	var fields []string
	for name, schema := range analysis.Result.Properties {
		members := openapi3.Schemas{name: schema}
		if name == "series" {
			members = membersOf(schema.Value)
		}
		for name, schema := range members {
			if isKeyFigure(name, schema.Value) {
				fields = append(fields, name)
			}
		}
	}
	var text bytes.Buffer
	if err := c.WriteResult(ctx, &text, job.ID, "json", fields...); err != nil {
		return err
	}
	result, err := decodeInOrder(json.NewDecoder(&text))
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	printMembers(table, "", result, analysis.Result)
	return table.Flush()
}

func printMembers(w io.Writer, prefix string, node any, schema *openapi3.Schema) {
	object, _ := node.(tree.Object)
	for _, f := range object {
		member := membersOf(schema)[f.Name]
		list, isList := f.Value.(tree.List)
		switch _, isObject := f.Value.(tree.Object); {
		case member == nil || f.Value == nil || !isKeyFigure(f.Name, member.Value):
		case f.Name == "error":
			detail, _ := tree.Find(f.Value, "detail")
			fmt.Fprintf(w, "%serror\t%s\n", prefix, show(detail))
		case isObject:
			printMembers(w, prefix+f.Name+".", f.Value, member.Value)
		case isList && len(list) > 0 && membersOf(member.Value) != nil:
			printItems(w, prefix, f.Name, list, member.Value)
		default:
			fmt.Fprintf(w, "%s%s\t%s\n", prefix, f.Name, show(f.Value))
		}
	}
}

// printItems prints the first objects of a list, each of many series as a paragraph.
func printItems(w io.Writer, prefix, name string, list tree.List, schema *openapi3.Schema) {
	for i, item := range list[:min(shownSeries, len(list))] {
		switch {
		case name != "series":
			printMembers(w, fmt.Sprintf("%s%s.%d.", prefix, name, i), item, schema)
			continue
		case i > 0:
			fmt.Fprintln(w, "\t")
		}
		printMembers(w, prefix, item, schema)
	}
	if len(list) > shownSeries {
		fmt.Fprintf(w, "%s%s\t... %d in all\n", prefix, name, len(list))
	}
}

func show(node any) string {
	switch node := node.(type) {
	case nil:
		return "-"
	case float64:
		if node == float64(int64(node)) {
			return strconv.FormatInt(int64(node), 10)
		}
		return strconv.FormatFloat(node, 'g', 6, 64)
	case tree.List:
		var shown []string
		for _, item := range node[:min(shownValues, len(node))] {
			shown = append(shown, show(item))
		}
		if len(node) > shownValues {
			shown = append(shown, fmt.Sprintf("... %d in all", len(node)))
		}
		if len(node) == 0 {
			return "none"
		}
		return strings.Join(shown, "  ")
	}
	return printable(fmt.Sprint(node))
}

// decodeInOrder reads JSON as a tree, whose objects keep the order that the analysis chose.
func decodeInOrder(decoder *json.Decoder) (any, error) {
	token, err := decoder.Token()
	if err != nil || token != json.Delim('{') && token != json.Delim('[') {
		return token, err
	}
	items := tree.List{}
	for decoder.More() {
		item, err := decodeInOrder(decoder)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	if _, err = decoder.Token(); token == json.Delim('[') {
		return items, err
	}
	var object tree.Object
	for pair := range slices.Chunk(items, 2) {
		object = append(object, tree.Field{Name: pair[0].(string), Value: pair[len(pair)-1]})
	}
	return object, err
}
