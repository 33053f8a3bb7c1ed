package register

import "golang.org/x/sys/cpu"

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA

func (t *table) search(i int, gains []gain) {
	if lo := t.lo[i]; hasAVX2 {
		searchAVX2(&t.best[t.place(i, lo)], &t.padded[lo], t.hi[i]-lo, &gains[0], &t.steps[0], len(gains))
	} else {
		t.searchGo(i, gains)
	}
}

//go:noescape
func searchAVX2(best, q *float64, nodes int, gains *gain, steps *int, moves int)
