package fft

import "golang.org/x/sys/cpu"

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// factors is read by position from the assembly. With its parts swapped, a number times (s, −s) is −is times it.
var factors = [...][4]float64{ //nolint:unused // the assembly reads it
	{1, -1, 1, -1},
	{sineThird, -sineThird, sineThird, -sineThird},
	{sineFifth, -sineFifth, sineFifth, -sineFifth},
	{sineTwoFifths, -sineTwoFifths, sineTwoFifths, -sineTwoFifths},
	{0.5, 0.5, 0.5, 0.5},
	{0.25, 0.25, 0.25, 0.25},
	{cosineSpread, cosineSpread, cosineSpread, cosineSpread},
}

// run makes transforms lo to hi-1, two at a time if they pair up within each stride. Both ways give the same bits.
func (p *pass) run(lo, hi int) {
	switch start := lo - lo%p.stride; {
	case !hasAVX2 || p.radix > 5:
		p.runGo(lo, hi)
	case (p.stride|lo|hi)&1 == 0:
		runPairs(p, start, lo, hi)
	default:
		runSingles(p, start, lo, hi)
	}
}

//go:noescape
func runPairs(p *pass, start, lo, hi int)

//go:noescape
func runSingles(p *pass, start, lo, hi int)
