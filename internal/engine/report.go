package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/loeve-fda/loeve/internal/fault"
)

// report gathers what a run says besides its result.
type report struct {
	include  []string
	progress func(float64)

	mu       sync.Mutex
	warnings []fault.Warning
	omitted  []string
}

// scope is a context's view of the report.
type scope struct {
	report   *report
	warnings *[]fault.Warning // guarded by report.mu
	from, to float64          // the part of the job's progress that this context's work makes up
}

type scopeKey struct{}

func withReport(ctx context.Context, request Request) (context.Context, *report) {
	r := &report{include: request.Include, progress: request.Progress}
	return context.WithValue(ctx, scopeKey{}, scope{report: r, warnings: &r.warnings, to: 1}), r
}

func scopeOf(ctx context.Context) scope {
	s, _ := ctx.Value(scopeKey{}).(scope)
	return s
}

// Quiet returns a context for work whose warnings and progress are not the job's, such as a fold
// of a cross-validation. Under it, as outside any job, [Wants] is always true.
func Quiet(ctx context.Context) context.Context { return context.WithValue(ctx, scopeKey{}, scope{}) }

// Warn adds a warning to the job. Code is a snake_case word that programs can match.
func Warn(ctx context.Context, code, pointer, format string, args ...any) {
	if s := scopeOf(ctx); s.report != nil {
		s.report.mu.Lock()
		defer s.report.mu.Unlock()
		*s.warnings = append(*s.warnings, fault.Warning{Code: code, Pointer: pointer, Detail: fmt.Sprintf(format, args...)})
	}
}

// sortedWarnings returns the warnings in an order that does not depend on goroutines.
func (r *report) sortedWarnings() []fault.Warning {
	const most = 100
	slices.SortFunc(r.warnings, func(a, b fault.Warning) int {
		return cmp.Or(cmp.Compare(a.Pointer, b.Pointer), cmp.Compare(a.Code, b.Code), cmp.Compare(a.Detail, b.Detail))
	})
	warnings := slices.Compact(r.warnings)
	if extra := len(warnings) - most; extra > 0 {
		return append(warnings[:most], fault.Warning{Code: "more_warnings", Detail: fault.Count(extra, "more warning") + " not listed"})
	}
	return warnings
}

// Progress reports the share of this context's work that is done, from 0 to 1.
func Progress(ctx context.Context, done float64) {
	if s := scopeOf(ctx); s.report != nil && s.report.progress != nil && s.to > s.from {
		s.report.progress(s.from + done*(s.to-s.from))
	}
}

// Steps returns a function to call, from any goroutine, after each of total equal steps.
func Steps(ctx context.Context, total int) (step func()) {
	var done atomic.Int64
	return func() { Progress(ctx, float64(done.Add(1))/float64(total)) }
}

// Part returns a context for the part of this one's work between two shares.
func Part(ctx context.Context, from, to float64) context.Context {
	s := scopeOf(ctx)
	s.from, s.to = s.from+from*(s.to-s.from), s.from+to*(s.to-s.from)
	return context.WithValue(ctx, scopeKey{}, s)
}

// Wants reports whether to compute a field that the spec marks x-bulky and that would hold count
// numbers. If not, the result will list it as omitted.
func Wants(ctx context.Context, field string, count int) bool {
	r := scopeOf(ctx).report
	if r == nil || wanted(r.include, field, float64(count)) {
		return true
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.omitted = append(r.omitted, field)
	return false
}

func wanted(include []string, field string, count float64) bool {
	const bulky = 1e6
	return count <= bulky || slices.Contains(include, field)
}
