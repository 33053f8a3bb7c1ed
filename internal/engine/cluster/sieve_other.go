//go:build !amd64

package cluster

import "github.com/loeve-fda/loeve/internal/array"

// next passes over nothing: without vector instructions, the bounds of a descent are quicker.
func (*sieve) next(_ array.Matrix, _ []int, lo, _ int) int { return lo }
