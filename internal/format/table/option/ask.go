package option

import (
	"strconv"
	"strings"

	"github.com/loeve-fda/loeve/internal/fault"
)

// Pointer returns the place of an option in a request.
func Pointer(name string) string { return fault.Child("#/query", name) }

// Refuse returns a fault at an option.
func Refuse(name, format string, args ...any) error { return fault.At(Pointer(name), format, args...) }

// Ask returns a fault that gives a cause and the values that would settle it, always in the form
// "cause: give name=a, name=b or name=c".
func Ask(name, cause string, values ...string) error {
	const shown = 8
	offers := make([]string, min(len(values), shown))
	for i := range offers {
		offers[i] = name + "=" + safe(values[i])
	}
	if len(values) > shown {
		offers = append(offers, "one of "+strconv.Itoa(len(values)-shown)+" more")
	}
	last := len(offers) - 1
	if last > 0 {
		offers = []string{strings.Join(offers[:last], ", "), offers[last]}
	}
	return Refuse(name, "%s: give %s", cause, strings.Join(offers, " or "))
}

// Choose is [Ask] with every value that the option can have.
func Choose(name, cause string) error { return Ask(name, cause, choices[name]...) }

// safe quotes a value, which may be a user's text, unless it reads plainly as it is.
func safe(value string) string {
	quoted := fault.Quote(value)
	if value == "" || strings.Contains(value, " ") || quoted != `"`+value+`"` {
		return quoted
	}
	return value
}
