package main

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/term"

	"github.com/loeve-fda/loeve/client"
)

// printable escapes whatever a terminal would act on instead of showing.
func printable(text string) string {
	var safe strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			safe.WriteRune(r)
		} else {
			safe.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return safe.String()
}

func lineWidth() int {
	const widest = 120
	if width, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil && width >= 60 {
		return min(width, widest)
	}
	return widest
}

func wrap(paragraph string) string {
	line := regexp.MustCompile(fmt.Sprintf(`(.{1,%d})(?:\s+|$)`, lineWidth()-1))
	return strings.TrimSpace(line.ReplaceAllString(strings.ReplaceAll(paragraph, "`", ""), "$1\n"))
}

var pointerParts = regexp.MustCompile(`^#/(?:params/|query/|inputs/(\w+)/query/|inputs/)?(\w+)(.*)`)

// asFlag says a message about a place in the request as one about the flag that set it.
func asFlag(pointer, detail string) string {
	parts := pointerParts.FindStringSubmatch(pointer)
	switch {
	case parts == nil:
		return detail
	case parts[2] == "headers" || parts[2] == "path":
		return strings.TrimPrefix(parts[3], "/") + ": " + detail
	case parts[1] != "" && parts[1] != "x":
		parts[2] = parts[1] + "." + parts[2]
	}
	return "--" + flagName(parts[2]) + parts[3] + ": " + detail
}

// explain returns the lines that tell of an error.
func explain(err error) []string {
	problem, ok := errors.AsType[*client.Problem](err)
	if !ok || len(problem.Errors) == 0 {
		return []string{err.Error()}
	}
	var lines []string
	for _, e := range problem.Errors {
		lines = append(lines, asFlag(e.Pointer, e.Detail))
	}
	if strings.HasSuffix(problem.Errors[0].Pointer, "/Authorization") {
		lines = []string{"the server needs a key that it knows: set LOEVE_KEY"}
	}
	return lines
}

func printWarnings(warnings []client.Warning) {
	for _, warning := range warnings {
		fmt.Fprintln(os.Stderr, "warning:", printable(asFlag(warning.Pointer, warning.Detail)))
	}
}

// progressBar draws on standard error, if that is a terminal.
type progressBar struct{ terminal, drawn bool }

func newProgressBar() *progressBar {
	return &progressBar{terminal: term.IsTerminal(int(os.Stderr.Fd()))}
}

const barCells = 30

func (b *progressBar) show(job *client.Job) {
	if b.terminal {
		done := min(max(int(barCells*job.Progress), 0), barCells)
		fmt.Fprintf(os.Stderr, "\r%-8.8s %s%s %3.0f%%", printable(job.Status), strings.Repeat("█", done), strings.Repeat("░", barCells-done), 100*job.Progress)
		b.drawn = true
	}
}

func (b *progressBar) clear() {
	if b.drawn {
		fmt.Fprintf(os.Stderr, "\r%*s\r", barCells+20, "")
	}
}
