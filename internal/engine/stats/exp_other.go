//go:build !amd64 || purego

package stats

func vectorExponentials(_, _ []float64, _, _ float64) (done int) { return 0 }
