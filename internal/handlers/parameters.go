package handlers

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/go-chi/chi/v5"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/spec"
)

// checkParameters holds the path, query and headers to the spec, and adds the query's defaults.
func checkParameters(operation *openapi3.Operation, r *http.Request) error {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return fault.New(fault.Unreadable, "#/query", "cannot be read (%v): percent-encode its values", err)
	}
	for _, name := range slices.Sorted(maps.Keys(query)) {
		at := fault.Child("#/query", name)
		if operation.Parameters.GetByInAndName(openapi3.ParameterInQuery, name) == nil {
			return fault.Unknown(at, "option", name, queryNames(operation))
		}
		if len(query[name]) > 1 {
			return fault.At(at, "is given %d times: give it once, with commas between the items of a list", len(query[name]))
		}
	}
	for _, ref := range operation.Parameters {
		p := ref.Value
		input := &openapi3filter.RequestValidationInput{Request: r, QueryParams: query}
		var at, given string
		switch p.In {
		case openapi3.ParameterInPath:
			at, given = "#/path/", chi.URLParam(r, p.Name)
			input.PathParams = map[string]string{p.Name: given}
		case openapi3.ParameterInHeader:
			at, given = "#/headers/", r.Header.Get(p.Name)
		default:
			at, given = "#/query/", query.Get(p.Name)
		}
		if openapi3filter.ValidateParameter(r.Context(), input, p) != nil {
			return fault.At(at+p.Name, "is %s, but must be %s", fault.Quote(given), spec.Expectation(p.Schema.Value))
		}
	}
	return nil
}

func queryNames(operation *openapi3.Operation) []string {
	var names []string
	for _, p := range operation.Parameters {
		if p.Value.In == openapi3.ParameterInQuery {
			names = append(names, p.Value.Name)
		}
	}
	return names
}

// number returns a query parameter that the spec has checked to be an integer, or 0 if it is absent.
func (c *call) number(name string) int {
	n, _ := strconv.ParseInt(c.query(name), 0, 0) // the validator's syntax
	return int(n)
}

// preferences is what a Prefer header (RFC 7240) asks for.
type preferences struct {
	wait    time.Duration
	minimal bool
}

func (c *call) preferences() (p preferences, err error) {
	const longestWait = 60
	for preference := range strings.SplitSeq(strings.Join(c.request.Header.Values("Prefer"), ","), ",") {
		preference, _, _ = strings.Cut(preference, ";")
		name, value, _ := strings.Cut(preference, "=")
		switch value = strings.Trim(value, ` "`); strings.ToLower(strings.TrimSpace(name)) {
		case "return":
			p.minimal = value == "minimal"
		case "wait":
			seconds, err := strconv.ParseFloat(value, 64)
			if err != nil || !(seconds >= 0) {
				return p, fault.At("#/headers/Prefer", "has wait=%s, but it must be a number of seconds, as in wait=30", fault.Quote(value))
			}
			p.wait = time.Duration(min(seconds, longestWait) * float64(time.Second))
		}
	}
	return p, nil
}

var mediaTypes = map[string]string{
	"json": "application/json", "csv": "text/csv; charset=utf-8", "npy": "application/x-npy", "svg": "image/svg+xml", "png": "image/png",
}

// format returns the format of a download: the one asked for, or else the first that is accepted.
func (c *call) format() string {
	accepted := "json"
	switch first, _, _ := strings.Cut(c.request.Header.Get("Accept"), ","); {
	case strings.HasPrefix(first, "text/csv"):
		accepted = "csv"
	case strings.HasPrefix(first, mediaTypes["npy"]):
		accepted = "npy"
	}
	return cmp.Or(c.query("format"), accepted)
}

// commaList splits a list such as "a, b".
func commaList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' })
}
