//go:build !amd64 || purego

package sheet

func vectorPlaces(*places, []byte, byte) (count, done int) { return 0, 0 }
