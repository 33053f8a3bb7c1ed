package table

import (
	"math"
	"slices"
	"strings"

	"github.com/loeve-fda/loeve/internal/format/table/cell"
)

// missingCodes returns the numbers that were declared to stand for a missing value.
func (r *reader) missingCodes() (codes []float64) {
	for _, text := range r.opts.Missing {
		if code, ok := cell.Number([]byte(text), cell.Point); ok {
			codes = append(codes, code)
		}
	}
	if r.opts.Missing != nil {
		r.settle("missing", strings.Join(r.opts.Missing, ","))
	}
	return codes
}

// blank makes the codes missing. It returns a value that only looks like a code, or else 0.
func blank(values, codes []float64) (suspect float64) {
	for _, code := range codes {
		for i, v := range values {
			if v == code {
				values[i] = math.NaN()
			}
		}
	}
	for _, v := range values {
		if v <= -999 && (v == -999 || v == -9999) {
			suspect = min(suspect, v)
		}
	}
	return suspect
}

func (r *reader) warnSuspect(v float64) {
	if v != 0 {
		r.warn("suspect_value", "missing", "%v was read as a value: if it stands for a missing one, give missing=%[1]v", v)
	}
}

func isValue(v float64) bool { return !math.IsNaN(v) }

func hasValue(values []float64) bool { return slices.ContainsFunc(values, isValue) }
