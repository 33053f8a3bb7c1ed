package cluster

import (
	"golang.org/x/sys/cpu"

	"github.com/loeve-fda/loeve/internal/array"
)

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// next returns the first point from lo that may gain by a move, or else hi.
func (s *sieve) next(points array.Matrix, of []int, lo, hi int) int {
	if !hasAVX2 || lo == hi {
		return lo
	}
	return lo + countSettled(s, &points.Slice(lo, hi).Data[0], of[lo:hi])
}

//go:noescape
func countSettled(s *sieve, points *float64, of []int) int
