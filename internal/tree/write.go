package tree

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"unsafe"
)

// The stored form of an object. Integers and floats are little-endian.
//
//	blob    = "LOEV" version:u32 fields:u32 crc  field...
//	field   = name:text size:u64 crc  node crc
//	node    = tag:u8 payload
//	text    = length:u32 bytes
//
// Each crc is the CRC-32C of the bytes since the one before, so a reader can skip a field by its
// size, and trust that size before it allocates.
const (
	magic         = "LOEV"
	formatVersion = 1
)

const (
	tagNull byte = iota
	tagFalse
	tagTrue
	tagInt
	tagFloat
	tagString
	tagArray
	tagList
	tagObject
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Blob is an object ready to be stored.
type Blob Object

// Size returns how many bytes WriteTo writes.
func (b Blob) Size() int64 {
	size := int64(len(magic) + 4 + 4 + 4)
	for _, f := range b {
		size += int64(4+len(f.Name)+8+4) + nodeSize(f.Value) + 4
	}
	return size
}

func nodeSize(node any) int64 {
	size := int64(1)
	switch node := node.(type) {
	case int64, float64:
		size += 8
	case string:
		size += 4 + int64(len(node))
	case Array:
		size += 4 + 8*int64(len(node.Shape)+len(node.Data))
	case List:
		size += 4
		for _, item := range node {
			size += nodeSize(item)
		}
	case Object:
		size += 4
		for _, f := range node {
			size += 4 + int64(len(f.Name)) + nodeSize(f.Value)
		}
	}
	return size
}

// WriteTo writes the stored form.
func (b Blob) WriteTo(w io.Writer) (int64, error) {
	size := b.Size()
	e := encoder{out: bufio.NewWriterSize(w, int(min(size/8+64, 64<<10)))}
	e.bytes([]byte(magic))
	e.uint32(formatVersion)
	e.uint32(uint32(len(b)))
	e.seal()
	for _, f := range b {
		e.text(f.Name)
		e.uint64(uint64(nodeSize(f.Value)))
		e.seal()
		e.node(f.Value)
		e.seal()
	}
	if err := e.out.Flush(); err != nil {
		return 0, err
	}
	return size, nil
}

type encoder struct {
	out     *bufio.Writer
	crc     uint32
	scratch [8]byte
}

func (e *encoder) bytes(b []byte) {
	e.crc = crc32.Update(e.crc, castagnoli, b)
	_, _ = e.out.Write(b) // Flush reports the first error
}

func (e *encoder) tag(t byte)      { e.bytes(append(e.scratch[:0], t)) }
func (e *encoder) uint32(v uint32) { e.bytes(binary.LittleEndian.AppendUint32(e.scratch[:0], v)) }
func (e *encoder) uint64(v uint64) { e.bytes(binary.LittleEndian.AppendUint64(e.scratch[:0], v)) }

func (e *encoder) text(s string) {
	e.uint32(uint32(len(s)))
	e.bytes(unsafe.Slice(unsafe.StringData(s), len(s)))
}

func (e *encoder) seal() {
	e.uint32(e.crc)
	e.crc = 0
}

func (e *encoder) node(node any) {
	switch node := node.(type) {
	case nil:
		e.tag(tagNull)
	case bool:
		if node {
			e.tag(tagTrue)
		} else {
			e.tag(tagFalse)
		}
	case int64:
		e.tag(tagInt)
		e.uint64(uint64(node))
	case float64:
		e.tag(tagFloat)
		e.uint64(math.Float64bits(node))
	case string:
		e.tag(tagString)
		e.text(node)
	case Array:
		e.tag(tagArray)
		e.uint32(uint32(len(node.Shape)))
		for _, n := range node.Shape {
			e.uint64(uint64(n))
		}
		e.bytes(Bytes(node.Data))
	case List:
		e.tag(tagList)
		e.uint32(uint32(len(node)))
		for _, item := range node {
			e.node(item)
		}
	case Object:
		e.tag(tagObject)
		e.uint32(uint32(len(node)))
		for _, f := range node {
			e.text(f.Name)
			e.node(f.Value)
		}
	default:
		panic(fmt.Sprintf("tree: %T is not a node", node))
	}
}

// Bytes returns the memory of the values, which is little-endian on every supported platform.
func Bytes(values []float64) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), 8*len(values))
}
