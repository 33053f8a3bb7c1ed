package compare

import "github.com/loeve-fda/loeve/internal/array"

// Every draw of every test needs sums over random subsets of the curves. They come from tables that
// hold all the sums of six curves (Arlazarov, Dinic, Kronrod and Faradzev 1970), so that one addition
// does the work of six.
const (
	perTable = 6
	perWord  = 8 * perTable // the curves whose tables stay in the first-level cache together
	width    = 8            // the columns that are summed together

	tableEntries = perWord / perTable << perTable
)

// A strip holds the values of neighbouring columns. Those past the last column are 0.
type strip [width]float64

func stripOf(row []float64, first int) (s strip) {
	copy(s[:], row[first:])
	return s
}

// subsets holds sets of curves. Bit i of word w of a set stands for curve w·perWord + i.
type subsets struct {
	curves, count int
	bits          []uint64 // the first word of every set, then the second
}

func wordsFor(curves int) int { return divideUp(curves, perWord) }

func newSubsets(curves, count int) subsets {
	return subsets{curves, count, make([]uint64, wordsFor(curves)*count)}
}

// resized returns fewer sets in the same memory, with any bits.
func (s subsets) resized(count int) subsets {
	return subsets{s.curves, count, s.bits[:wordsFor(s.curves)*count]}
}

func (s subsets) word(w int) []uint64 { return s.bits[w*s.count:][:s.count] }

// An adder is the working memory for sums over subsets.
type adder struct {
	tables *[tableEntries]strip
	terms  [perWord]strip
}

func newAdder() *adder { return &adder{tables: new([tableEntries]strip)} }

// A source fills terms with the strips of the curves from lo on.
type source func(terms []strip, lo int)

// sum stores in sums the total over each set. Bits past the last curve count for nothing.
func (a *adder) sum(sums []strip, sets subsets, fill source) {
	clear(sums[:sets.count])
	for lo := 0; lo < sets.curves && sets.count > 0; lo += perWord {
		used := min(perWord, sets.curves-lo)
		fill(a.terms[:used], lo)
		clear(a.terms[used:])
		a.addChosen(sums[:sets.count], sets.word(lo/perWord))
	}
}

// addChosenGo adds to each sum the terms that its word chooses.
func (a *adder) addChosenGo(sums []strip, words []uint64) {
	for i := range a.terms {
		table, known := a.tables[i/perTable<<perTable:], 1<<(i%perTable)
		for k := range known {
			for j, v := range &a.terms[i] {
				table[known+k][j] = table[k][j] + v
			}
		}
	}
	for k, word := range words {
		entry := func(t int) *strip { return &a.tables[t<<perTable|int(word>>(t*perTable))&(1<<perTable-1)] }
		b, c, d, e, f, g, h, i := entry(0), entry(1), entry(2), entry(3), entry(4), entry(5), entry(6), entry(7)
		for j, sum := 0, &sums[k]; j < width; j++ {
			sum[j] += (b[j] + d[j] + f[j] + h[j]) + (c[j] + e[j] + g[j] + i[j])
		}
	}
}

// centred is the source of the given rows of x, or of all if nil, less a centre and from the column first on.
func centred(x array.Matrix, rows []int, centre []float64, first int) source {
	c := stripOf(centre, first)
	return func(terms []strip, lo int) {
		for k := range terms {
			t, i := &terms[k], lo+k
			if rows != nil {
				i = rows[i]
			}
			v := t
			if first+width <= x.Cols {
				v = (*strip)(x.Data[i*x.Cols+first:])
			} else {
				*t = stripOf(x.Row(i), first)
			}
			t[0], t[1], t[2], t[3] = v[0]-c[0], v[1]-c[1], v[2]-c[2], v[3]-c[3]
			t[4], t[5], t[6], t[7] = v[4]-c[4], v[5]-c[5], v[6]-c[6], v[7]-c[7]
		}
	}
}

func (fill source) squared(terms []strip, lo int) {
	fill(terms, lo)
	for k := range terms {
		t := &terms[k]
		t[0], t[1], t[2], t[3], t[4], t[5], t[6], t[7] = t[0]*t[0], t[1]*t[1], t[2]*t[2], t[3]*t[3], t[4]*t[4], t[5]*t[5], t[6]*t[6], t[7]*t[7]
	}
}
