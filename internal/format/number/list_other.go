//go:build !amd64 || purego

package number

func appendPlain(dst []byte, _ []float64) (text []byte, done int) { return dst, 0 }
