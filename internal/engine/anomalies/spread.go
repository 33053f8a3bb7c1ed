package anomalies

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/loeve-fda/loeve/internal/engine/stats"
)

// phaseScales returns a scale for each phase, or nil unless the sizes of the errors clearly depend on the phase, as
// those of solar power do. One scale would then be that of the quiet phases, and flag ordinary values in the others.
//
// A phase takes the largest of the scales of its own errors, of those with the phases before it, and with those after,
// since a few values can understate it and noise can begin abruptly. None is below half their mean, because the
// line through the neighbours carries the noise of one phase into the next.
func phaseScales(sizes []float64, period int) []float64 {
	const enough = 60 // values for a scale
	phases, count := make([][]float64, period), 0
	for t, size := range sizes {
		if !math.IsNaN(size) {
			phases[t%period], count = append(phases[t%period], size), count+1
		}
	}
	beside := func(values int) int { return min(period/4, (values*period-1)/count) } // the further phases that make up so many
	var blocks [][]float64
	for block := range slices.Chunk(phases, 1+beside(enough/3)) {
		blocks = append(blocks, slices.Concat(block...))
	}
	// The errors of a phase share their season, which about doubles the statistic at five periods.
	if !differ(blocks, 1+5*float64(period)/float64(count)) {
		return nil
	}
	reach := max(beside(enough), min(1, beside(3*enough))) // a phase stands alone only with far more than enough
	scales := make([]float64, period)
	var pooled []float64
	for phase := range scales {
		for _, side := range []int{0, 1, -1} {
			pooled = pooled[:0]
			for step := 0; step <= reach*side*side; step++ {
				pooled = append(pooled, phases[(phase+side*step+period)%period]...)
			}
			if len(pooled) > 0 {
				scales[phase] = max(scales[phase], scaleOf(pooled))
			}
		}
	}
	least := stats.Mean(scales) / 2
	for phase, scale := range scales {
		scales[phase] = max(scale, least)
	}
	return scales
}

// scaleOf returns the standard deviation of Gaussian errors with these sizes.
func scaleOf(sizes []float64) float64 { return 1.4826 * stats.Median(sizes) }

// differ reports whether the rank test of Kruskal and Wallis (1952) tells the groups apart, once its statistic is
// divided by inflation.
func differ(groups [][]float64, inflation float64) bool {
	const level = 1e-3
	all := slices.Concat(groups...)
	slices.Sort(all)
	var between, total, filled float64
	for _, group := range groups {
		sum := 0.0
		for _, v := range group {
			below, _ := slices.BinarySearch(all, v)
			through, _ := slices.BinarySearch(all, math.Nextafter(v, math.Inf(1)))
			rank := float64(below+through-len(all)) / 2 // less the mean rank
			sum, total = sum+rank, total+rank*rank
		}
		if len(group) > 0 {
			between, filled = between+sum*sum/float64(len(group)), filled+1
		}
	}
	return filled > 1 && total > 0 && distuv.ChiSquared{K: filled - 1}.Survival(float64(len(all)-1)*between/total/inflation) < level
}
