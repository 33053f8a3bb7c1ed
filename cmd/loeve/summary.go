package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/loeve-fda/loeve/client"
)

// printSummary prints a result's key figures, and of many series those of the first few.
func printSummary(ctx context.Context, c *client.Client, job *client.Job) error {
	const shownSeries = 3
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for i, series := 0, ""; ; i++ {
		summary, err := c.Summary(ctx, job.ID, series)
		if err != nil {
			return err
		}
		for _, figure := range summary.Figures {
			if !repeatsOverall(figure, summary.Figures) {
				fmt.Fprintf(table, "%s\t%s\n", printable(figure.Name), show(figure))
			}
		}
		switch left := len(summary.Series) - i - 1; {
		case left <= 0:
			return table.Flush()
		case i+1 == shownSeries:
			fmt.Fprintf(table, "\n... and %d more series\n", left)
			return table.Flush()
		}
		fmt.Fprintln(table)
		series = summary.Series[i+1]
	}
}

// repeatsOverall reports whether a figure is a backtest's score at its only lead, which is the overall one too.
func repeatsOverall(figure client.Figure, all []client.Figure) bool {
	return figure.Count == 1 && slices.ContainsFunc(all, func(other client.Figure) bool { return other.Name == "overall."+figure.Name })
}

func show(figure client.Figure) string {
	if figure.Count == 0 {
		return "none"
	}
	var shown []string
	for _, value := range figure.Values {
		switch number, isNumber := value.(float64); {
		case value == nil:
			shown = append(shown, "-")
		case isNumber && number == float64(int64(number)):
			shown = append(shown, strconv.FormatInt(int64(number), 10))
		case isNumber:
			shown = append(shown, strconv.FormatFloat(number, 'g', 6, 64))
		default:
			shown = append(shown, printable(fmt.Sprint(value)))
		}
	}
	if figure.Count > len(shown) {
		shown = append(shown, fmt.Sprintf("... %d in all", figure.Count))
	}
	return strings.Join(shown, "  ")
}
