//go:build !amd64 || purego

package number

const hasShortcut = false

func parseShort([]float64, []byte, byte, byte) (count, n int) { return 0, 0 }
