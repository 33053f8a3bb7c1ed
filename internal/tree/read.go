package tree

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
)

// ErrCorrupt means that a blob was cut short or changed after it was written.
var ErrCorrupt = errors.New("the stored data are damaged")

// Read returns the fields of a stored object that keep accepts, or all of them if keep is nil.
// It seeks past the others if r can. Every field returned has passed its checksum.
func Read(r io.Reader, keep func(name string) bool) (Object, error) {
	const headerRoom = 1 << 10
	d := decoder{source: r, in: bufio.NewReaderSize(r, 16<<10), left: headerRoom}
	signature, version, count := string(d.bytes(make([]byte, len(magic)))), d.uint32(), d.uint32()
	d.check(signature == magic)
	d.checkSeal()
	if d.err == nil && version != formatVersion {
		return nil, fmt.Errorf("the stored data have format version %d, and this build reads %d", version, formatVersion)
	}
	var object Object
	for ; count > 0 && d.err == nil; count-- {
		d.left = headerRoom
		name, size := d.text(), d.uint64()
		d.checkSeal()
		d.left = size + 4
		if keep != nil && !keep(name) {
			d.skip()
			continue
		}
		object = append(object, Field{name, d.node()})
		d.checkSeal()
	}
	if d.err != nil {
		return nil, d.err
	}
	return object, nil
}

// decoder keeps its first error, and reads zeros from then on.
type decoder struct {
	source  io.Reader
	in      *bufio.Reader
	left    uint64 // the most that the current part can still hold, which bounds every allocation
	crc     uint32
	err     error
	scratch [8]byte
}

func (d *decoder) check(ok bool) bool {
	if !ok && d.err == nil {
		d.err = ErrCorrupt
	}
	return d.err == nil
}

func (d *decoder) fail(err error) {
	if d.check(!errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF)) {
		d.err = err
	}
}

func (d *decoder) bytes(b []byte) []byte {
	if !d.check(uint64(len(b)) <= d.left) {
		clear(b)
		return b
	}
	d.left -= uint64(len(b))
	const piece = 256 << 10 // checked while it is still in the cache
	for rest := b; len(rest) > 0 && d.err == nil; {
		n, err := io.ReadFull(d.in, rest[:min(piece, len(rest))])
		d.fail(err)
		d.crc = crc32.Update(d.crc, castagnoli, rest[:n])
		rest = rest[n:]
	}
	return b
}

func (d *decoder) uint32() uint32 { return binary.LittleEndian.Uint32(d.bytes(d.scratch[:4])) }
func (d *decoder) uint64() uint64 { return binary.LittleEndian.Uint64(d.bytes(d.scratch[:8])) }
func (d *decoder) text() string   { return string(d.bytes(make([]byte, d.count()))) }

func (d *decoder) count() int {
	if n := d.uint32(); d.check(uint64(n) <= d.left) {
		return int(n)
	}
	return 0
}

func (d *decoder) checkSeal() {
	want := d.crc
	d.check(d.uint32() == want)
	d.crc = 0
}

func (d *decoder) skip() {
	if d.err != nil {
		return
	}
	seeker, canSeek := d.source.(io.Seeker)
	if beyond := int64(d.left) - int64(d.in.Buffered()); canSeek && beyond > 0 {
		_, err := seeker.Seek(beyond, io.SeekCurrent)
		d.fail(err)
		d.in.Reset(d.source)
		return
	}
	_, err := d.in.Discard(int(d.left))
	d.fail(err)
}

func (d *decoder) node() any {
	switch tag := d.bytes(d.scratch[:1])[0]; tag {
	case tagNull:
	case tagFalse, tagTrue:
		return tag == tagTrue
	case tagInt:
		return int64(d.uint64())
	case tagFloat:
		return math.Float64frombits(d.uint64())
	case tagString:
		return d.text()
	case tagArray:
		return d.array()
	case tagList:
		list := List{}
		for n := d.count(); n > 0 && d.err == nil; n-- {
			list = append(list, d.node())
		}
		return list
	case tagObject:
		object := Object{}
		for n := d.count(); n > 0 && d.err == nil; n-- {
			object = append(object, Field{d.text(), d.node()})
		}
		return object
	default:
		d.check(false)
	}
	return nil
}

func (d *decoder) array() Array {
	var a Array
	size := 1.0 // a float cannot overflow, and is exact for any size that fits in memory
	for n := d.count(); n > 0 && d.err == nil; n-- {
		length := d.uint64()
		a.Shape = append(a.Shape, int(length))
		size *= float64(length)
	}
	if d.check(8*size <= float64(d.left)) {
		a.Data = make([]float64, int(size))
		d.bytes(Bytes(a.Data))
	}
	return a
}
