package table

import (
	"math"
	"slices"
	"strings"

	"github.com/loeve-fda/loeve/internal/format/table/cell"
)

// applyMissing blanks the numbers that were declared missing, and warns of undeclared ones that
// look so.
func (r *reader) applyMissing(values []float64) {
	var codes []float64
	for _, text := range r.opts.Missing {
		if code, ok := cell.Number([]byte(text), cell.Point); ok {
			codes = append(codes, code)
		}
	}
	if r.opts.Missing != nil {
		r.settle("missing", strings.Join(r.opts.Missing, ","))
	}
	suspect := 0.0
	for i, v := range values {
		if codes != nil && slices.Contains(codes, v) {
			values[i] = math.NaN()
		} else if v == -999 || v == -9999 {
			suspect = v
		}
	}
	if suspect != 0 {
		r.warn("suspect_value", "missing", "%v was read as a value: if it stands for a missing one, give missing=%[1]v", suspect)
	}
}

func isValue(v float64) bool { return !math.IsNaN(v) }

func hasValue(values []float64) bool { return slices.ContainsFunc(values, isValue) }
