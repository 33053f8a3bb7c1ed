package compare

import "golang.org/x/sys/cpu"

// Every version of a kernel gives the same bits.
var hasAVX2, hasAVX512 = cpu.X86.HasAVX2 && cpu.X86.HasBMI2, cpu.X86.HasAVX512F

func (a *adder) addChosen(sums []strip, words []uint64) {
	switch {
	case !hasAVX2:
		a.addChosenGo(sums, words)
	case hasAVX512:
		addChosenAVX512(a, &sums[:len(words)][0], &words[0], len(words))
	default:
		addChosenAVX2(a, &sums[:len(words)][0], &words[0], len(words))
	}
}

func (t *meanTally) add(first int) {
	if hasAVX2 {
		tallyMeansAVX2(t, first)
	} else {
		t.addGo(first)
	}
}

func (t *signTally) add(first int) {
	if hasAVX2 {
		tallySignsAVX2(t, first)
	} else {
		t.addGo(first)
	}
}

//go:noescape
func addChosenAVX512(a *adder, sums *strip, words *uint64, n int)

//go:noescape
func addChosenAVX2(a *adder, sums *strip, words *uint64, n int)

//go:noescape
func tallyMeansAVX2(t *meanTally, first int)

//go:noescape
func tallySignsAVX2(t *signTally, first int)
