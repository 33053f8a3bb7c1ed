package engine

import "runtime"

// SeriesMemory estimates the bytes that [EachSeries] holds at once, given how many numbers each row
// keeps as its result and how many more it needs while it is worked on.
func SeriesMemory(rows, kept, working float64) float64 {
	const bytesPerRow = 2048 // its fields' names, scalars and slice headers
	return rows*(8*kept+bytesPerRow) + 8*working*min(rows, float64(runtime.GOMAXPROCS(0)))
}
