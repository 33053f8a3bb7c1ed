package engine

import (
	"context"
	"fmt"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/tree"
)

// Reuse lets a later job apply a fit. Make one with [Reusable].
type Reuse[P, R any] struct {
	version int
	keep    func(R) any
	apply   func(ctx context.Context, fit any, in Inputs, p P) (R, error)
}

// Reusable declares a model M: a struct of exported fields with json tags, which is stored.
// Keep takes it from a fitting job's result, where a field tagged "-" can carry it. Apply answers
// for new inputs; the fitting job should treat its own new_x by the same code. Its parameters are
// the fitting job's, overridden by those that the spec marks x-with-model.
//
// Stored models outlive releases, so M may gain fields but its old ones must keep their meaning.
// A build refuses a model whose version is above its own.
func Reusable[P, R, M any](version int, keep func(R) M, apply func(ctx context.Context, fit M, in Inputs, p P) (R, error)) *Reuse[P, R] {
	return &Reuse[P, R]{
		version: version,
		keep:    func(result R) any { return keep(result) },
		apply: func(ctx context.Context, stored any, in Inputs, p P) (result R, err error) {
			var fit M
			if err := tree.Into(stored, &fit); err != nil {
				return result, fmt.Errorf("reading the model: %w", err)
			}
			return apply(ctx, fit, in, p)
		},
	}
}

// model is the stored form of a fit.
type model struct {
	Version int   `json:"version"`
	Frame   frame `json:"frame"`
	Fit     any   `json:"fit"`
}

func (d Definition[P, R]) apply(ctx context.Context, request Request, p P) (Outcome, error) {
	var stored model
	if err := tree.Into(request.Model, &stored); err != nil {
		return Outcome{}, fmt.Errorf("reading the model: %w", err)
	}
	if stored.Version > d.Reuse.version {
		return Outcome{}, fault.At("#/model", "was fitted by a later release of Loeve: upgrade this server, or fit it again")
	}
	request, err := prepare(ctx, d.Roles, request, &stored.Frame)
	if err != nil {
		return Outcome{}, err
	}
	result, err := d.Reuse.apply(ctx, stored.Fit, request.Inputs, p)
	if err != nil {
		return Outcome{}, err
	}
	return Outcome{Result: tree.ObjectFrom(result)}, nil
}
