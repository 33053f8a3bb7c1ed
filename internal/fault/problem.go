package fault

import (
	"errors"
	"net/http"
	"strings"
)

// Problem is an RFC 9457 problem document: a refusal, a failed job's error, or a failed series'.
type Problem struct {
	Type   string  `json:"type"`
	Title  string  `json:"title"`
	Status int     `json:"status"`
	Detail string  `json:"detail"`
	Errors []Error `json:"errors"`
}

var statuses = map[Kind]int{
	Invalid:      http.StatusUnprocessableEntity,
	Unreadable:   http.StatusBadRequest,
	TooLarge:     http.StatusRequestEntityTooLarge,
	NotFound:     http.StatusNotFound,
	Conflict:     http.StatusConflict,
	Busy:         http.StatusTooManyRequests,
	Full:         http.StatusInsufficientStorage,
	Unauthorized: http.StatusUnauthorized,
	Forbidden:    http.StatusForbidden,
	Unavailable:  http.StatusServiceUnavailable,
}

// NewProblem returns a problem with no list of errors.
func NewProblem(status int, detail string) *Problem {
	return &Problem{Type: "about:blank", Title: http.StatusText(status), Status: status, Detail: detail, Errors: []Error{}}
}

// Explain returns the problem document for the faults in err, which may be joined or wrapped.
// It returns nil if there are none: such an error is the server's, and is not for a client's eyes.
func Explain(err error) *Problem {
	faults := collect(err)
	if len(faults) == 0 {
		return nil
	}
	details := make([]string, len(faults))
	for i := range faults {
		details[i] = faults[i].Error()
	}
	problem := NewProblem(statuses[faults[0].Kind], strings.Join(details, "; "))
	problem.Errors = faults
	return problem
}

// Is reports whether err holds a fault of the given kind.
func Is(err error, kind Kind) bool {
	found, ok := errors.AsType[*Error](err)
	return ok && found.Kind == kind
}

func collect(err error) []Error {
	if joined, ok := errors.AsType[interface {
		error
		Unwrap() []error
	}](err); ok {
		var faults []Error
		for _, part := range joined.Unwrap() {
			faults = append(faults, collect(part)...)
		}
		return faults
	}
	if found, ok := errors.AsType[*Error](err); ok {
		return []Error{*found}
	}
	return nil
}

// Move returns err with its faults about the whole of something ("#") moved to where a request
// refers to that thing, and those about its parts moved along. A thing not found is then a wrong value.
func Move(err error, pointer string) error {
	faults := collect(err)
	if len(faults) == 0 {
		return err
	}
	moved := make([]error, len(faults))
	for i, f := range faults {
		if f.Kind == NotFound {
			f.Kind = Invalid
		}
		f.Pointer = pointer + strings.TrimPrefix(f.Pointer, "#")
		moved[i] = &f
	}
	return errors.Join(moved...)
}
