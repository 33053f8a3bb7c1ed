package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/pflag"

	"github.com/loeve-fda/loeve/client"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/service"
)

// action is one thing that can be done with a server's datasets or jobs.
type action struct {
	argument string // what it takes, if anything
	help     string
	// prepare adds the action's flags, and returns what it does.
	prepare func(f *flags, general *pflag.FlagSet) func(invocation) error
}

type invocation struct {
	ctx      context.Context
	client   *client.Client
	argument string
	fields   url.Values
	json     bool
}

func withoutFlags(do func(invocation) error) func(*flags, *pflag.FlagSet) func(invocation) error {
	return func(*flags, *pflag.FlagSet) func(invocation) error { return do }
}

func manage(ctx context.Context, command string, actions map[string]action, args []string) error {
	name, names := "list", slices.Sorted(maps.Keys(actions))
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		name, args = args[0], args[1:]
	}
	chosen, known := actions[name]
	if !known {
		return fault.Unknown("", "command", name, names)
	}
	usage := strings.TrimSpace(fmt.Sprintf("loeve %s %s %s", command, name, chosen.argument))
	f := newFlags(fmt.Sprintf("%s\n\n%s The commands for %s are: %s.", usage, chosen.help, command, strings.Join(names, ", ")))
	defaultServer := service.Defaults().Addr
	do := chosen.prepare(f, f.general(defaultServer))
	rest, fields, err := f.parse(args)
	if err != nil {
		return err
	}
	if len(rest) != len(strings.Fields(chosen.argument)) {
		return wrong("usage: %s", usage)
	}
	f.server = cmp.Or(f.server, defaultServer)
	return do(invocation{ctx, remote(f.server), strings.Join(rest, ""), fields, f.json})
}

func pageFlags(f *flags, set *pflag.FlagSet) {
	f.field(set, "limit", "N", "The most to list.")
	f.field(set, "cursor", "ID", "List those older than this one.")
}

// print writes a reply as JSON if that was asked for, and else its rows as a table.
func (in invocation) print(reply any, nextCursor string, rows ...[]any) error {
	if in.json {
		return json.NewEncoder(os.Stdout).Encode(reply)
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = printable(fmt.Sprint(cell))
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	if nextCursor != "" {
		fmt.Fprintln(table, "More with --cursor", printable(nextCursor))
	}
	return table.Flush()
}

// settings returns a map as name=value pairs, in order.
func settings(values map[string]any) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		pairs = append(pairs, fmt.Sprintf("%s=%.60s", name, fmt.Sprint(values[name])))
	}
	return strings.Join(pairs, " ")
}
