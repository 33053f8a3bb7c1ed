package compare

import (
	"math/bits"

	"github.com/loeve-fda/loeve/internal/engine/random"
)

// A dealer shuffles the labels, by choosing the members of one group after another.
type dealer struct {
	curves              int
	sizes               []int // of the groups to choose: the curves that are left form one more
	free, chosen, noise []uint64
}

func (s *sample) newDealer() *dealer {
	words := wordsFor(s.x.Rows)
	d := &dealer{curves: s.x.Rows, free: make([]uint64, words), chosen: make([]uint64, words), noise: make([]uint64, words)}
	for _, g := range s.bySize[:len(s.bySize)-1] {
		d.sizes = append(d.sizes, len(s.Rows[g]))
	}
	return d
}

// deal fills the sets with shuffles: all the draws of the smallest group, then those of the next.
func (d *dealer) deal(sets subsets, rng *random.Stream) {
	draws := sets.count / len(d.sizes)
	for draw := range draws {
		left := d.curves
		for w := range d.free {
			d.free[w] = 1<<min(perWord, d.curves-w*perWord) - 1
		}
		for g, size := range d.sizes {
			d.choose(size, left, rng)
			left -= size
			for w, word := range d.chosen {
				sets.bits[w*sets.count+g*draws+draw] = word
				d.free[w] &^= word
			}
		}
	}
}

// choose picks size of the free curves, of which so many are left. It takes each with a chance near
// their share, and then adds or removes random ones until the count is right. Since that treats all
// the curves alike, every set of that size is equally likely.
func (d *dealer) choose(size, left int, rng *random.Stream) {
	chosen, free := d.chosen, d.free[:len(d.chosen)]
	clear(chosen)
	digits := bits.Len(uint(d.curves)) / 2
	chance := uint((size<<digits + left/2) / left)
	for digit := bits.TrailingZeros(chance); digit < digits; digit++ { // each halves the distance to 0 or to 1
		rng.FillUint64(d.noise)
		set := -uint64(chance >> digit & 1)
		for w, noise := range d.noise[:len(chosen)] {
			chosen[w] = chosen[w]&noise | set&^noise
		}
	}
	missing := size
	for w := range chosen {
		chosen[w] &= free[w]
		missing -= bits.OnesCount64(chosen[w])
	}
	adding := ^uint64(missing >> 63)
	for wrong := max(missing, -missing); wrong > 0; {
		i, _ := bits.Mul64(rng.Uint64(), uint64(d.curves))
		w, place := i/perWord, i%perWord
		eligible := (chosen[w] ^ free[w]&adding) >> place & 1
		chosen[w] ^= eligible << place
		wrong -= int(eligible)
	}
}

// list returns the curves of a set, in the given memory.
func (s subsets) list(set int, curves []int) []int {
	curves = curves[:0]
	for w := range wordsFor(s.curves) {
		for word := s.bits[w*s.count+set]; word != 0; word &= word - 1 {
			curves = append(curves, w*perWord+bits.TrailingZeros64(word))
		}
	}
	return curves
}
