package wire

import "slices"

// pile collects an unknown count of numbers in blocks, so that growing never copies them.
type pile struct {
	full  [][]float64
	last  []float64
	count int
	sized bool
}

const spareCells = 16

func (p *pile) add(values []float64) {
	p.count += len(values)
	fit := min(len(values), cap(p.last)-len(p.last))
	p.last, values = append(p.last, values[:fit]...), values[fit:]
	if len(values) == 0 {
		return
	}
	if p.last != nil {
		p.full = append(p.full, p.last)
	}
	size := max(len(values)+spareCells, p.count/8)
	p.last = append(make([]float64, 0, size), values...)
}

// expect makes one block for the whole array, which spares join its copy. The numbers so far and
// the coming ones took seen bytes, of at most claimed. A claim is believed only once an eighth of
// it has arrived.
func (p *pile) expect(coming int, seen, claimed int64) {
	if p.sized || seen < runBytes || seen > claimed || seen < claimed/8 {
		return
	}
	const margin = 1.03
	p.sized = true
	p.gather(int(margin * float64(p.count+coming) * float64(claimed) / float64(seen)))
}

func (p *pile) gather(size int) {
	whole := make([]float64, 0, size)
	for _, block := range p.full {
		whole = append(whole, block...)
	}
	p.full, p.last = nil, append(whole, p.last...)
}

// join returns all the numbers, in a slice that is never nil and wastes little.
func (p *pile) join() []float64 {
	if p.last == nil || p.full != nil || cap(p.last)-p.count > p.count/4+spareCells {
		p.gather(p.count)
	}
	return slices.Clip(p.last)
}
