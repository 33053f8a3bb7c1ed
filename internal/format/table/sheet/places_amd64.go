//go:build !purego

package sheet

import "golang.org/x/sys/cpu"

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasPOPCNT

// vectorPlaces does as much of [places.of] as fills whole groups of 64 bytes.
func vectorPlaces(p *places, text []byte, other byte) (count, done int) {
	if done = min(len(text), mostIndexed) &^ 63; done == 0 || !hasAVX2 {
		return 0, 0
	}
	return placesAVX2(p, &text[0], done, other), done
}

//go:noescape
func placesAVX2(p *places, text *byte, n int, other byte) (count int)
