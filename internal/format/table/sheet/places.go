package sheet

import (
	"encoding/binary"
	"math/bits"
	"sync"
)

// mostIndexed is the longest text whose places are listed. A longer block has long rows, and gains nothing.
const mostIndexed = 2 * blockSize

// places has room for every byte of a text, and for what the vector code writes beyond the last.
type places [mostIndexed + 8]uint32

var sparePlaces = sync.Pool{New: func() any { return new(places) }}

// of lists where the text has a line feed or the other byte.
func (p *places) of(text []byte, other byte) []uint32 {
	const ones, lows = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	count, i := vectorPlaces(p, text, other)
	for ; i+8 <= len(text); i += 8 {
		word := binary.LittleEndian.Uint64(text[i:])
		a, b := word^(ones*'\n'), word^(ones*uint64(other))
		// Adding carries into the high bit of each byte that is not zero.
		for found := ^((a&lows+lows|a)&(b&lows+lows|b) | lows); found != 0; found &= found - 1 {
			p[count], count = uint32(i+bits.TrailingZeros64(found)/8), count+1
		}
	}
	for ; i < len(text); i++ {
		if text[i] == '\n' || text[i] == other {
			p[count], count = uint32(i), count+1
		}
	}
	return p[:count]
}
