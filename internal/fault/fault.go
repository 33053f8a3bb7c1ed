// Package fault describes what a client can put right: errors and warnings that point at a place
// in the request and say the way out.
package fault

import (
	"fmt"
	"strconv"
	"strings"
)

// Kind says what is wrong with a request. Handlers map each kind to one HTTP status.
type Kind int

// The kinds of fault.
const (
	Invalid      Kind = iota // readable, but the values are wrong
	Unreadable               // not the format that it claims to be
	TooLarge                 // past a stated limit
	NotFound                 // no such dataset, job or plot for this client
	Conflict                 // not possible in the present state
	Busy                     // possible later: a queue or a rate is used up
	Full                     // no room in the store
	Unauthorized             // no valid key
	Forbidden                // a foreign host or origin
	Unavailable              // the server is stopping, or cannot reach its store
)

// Error is a fault that the client can fix.
type Error struct {
	Kind    Kind   `json:"-"`
	Pointer string `json:"pointer"` // where: "#/params/components"
	Detail  string `json:"detail"`  // what, and the way out: "is 12, but 10 curves allow at most 9"
}

func (e *Error) Error() string {
	if e.Pointer == "" || e.Pointer == "#" {
		return e.Detail
	}
	return e.Pointer + ": " + e.Detail
}

// New returns a fault of the given kind at a JSON pointer.
func New(kind Kind, pointer, format string, args ...any) error {
	return &Error{Kind: kind, Pointer: pointer, Detail: fmt.Sprintf(format, args...)}
}

// At returns an [Invalid] fault at a JSON pointer.
func At(pointer, format string, args ...any) error { return New(Invalid, pointer, format, args...) }

// Param returns an [Invalid] fault at a parameter, such as "components" or "basis/size".
func Param(name, format string, args ...any) error { return At("#/params/"+name, format, args...) }

// Input returns an [Invalid] fault at an input, such as "x" or "x/values/3".
func Input(role, format string, args ...any) error { return At("#/inputs/"+role, format, args...) }

// Warning tells of something that was filled, left out or is doubtful, in work that went on.
type Warning struct {
	Code    string `json:"code"`
	Detail  string `json:"detail"`
	Pointer string `json:"pointer,omitzero"`
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// Child returns the pointer to a member of the object at pointer.
func Child(pointer, name string) string { return pointer + "/" + pointerEscapes.Replace(name) }

// Quote returns a client's text for use in a message: quoted, escaped and cut to a readable length.
func Quote(text string) string {
	const longest = 80
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return strconv.Quote(text)
}

// List joins the first few of the names, and counts the rest.
func List(names []string) string {
	const shown = 10
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}

// Count returns a number with its noun: "1 curve", "3 curves".
func Count(n int, noun string) string {
	if n != 1 && !strings.HasSuffix(noun, "s") {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
