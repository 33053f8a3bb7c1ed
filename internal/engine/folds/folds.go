// Package folds splits the rows of a sample for cross-validation. No split is
// random, so a cross-validated choice needs no seed.
package folds

import (
	"cmp"
	"slices"
)

// Default is the usual number of folds.
const Default = 10

// A Fold divides the rows into those a model is fitted to and those it is
// judged on. Both lists ascend.
type Fold struct {
	Train, Test []int
}

// Modulo puts row i in fold i mod count. Like [Stratified] it makes n
// folds if count is larger, so that none is empty.
func Modulo(n, count int) []Fold {
	return split(n, count, func(row, count int) int { return row % count })
}

// Stratified spreads each class evenly: with the rows sorted by class, and in
// their own order within it, the j-th is in fold j mod count.
func Stratified(classes []int, count int) []Fold {
	n := len(classes)
	sorted := make([]int, n)
	for row := range sorted {
		sorted[row] = row
	}
	slices.SortStableFunc(sorted, func(a, b int) int { return cmp.Compare(classes[a], classes[b]) })
	position := make([]int, n)
	for j, row := range sorted {
		position[row] = j
	}
	return split(n, count, func(row, count int) int { return position[row] % count })
}

func split(n, count int, foldOf func(row, count int) int) []Fold {
	folds := make([]Fold, min(count, n))
	for f := range folds {
		for row := range n {
			if foldOf(row, len(folds)) == f {
				folds[f].Test = append(folds[f].Test, row)
			} else {
				folds[f].Train = append(folds[f].Train, row)
			}
		}
	}
	return folds
}
