package sheet

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/tree"
)

// ReadArray reads a NumPy array of one to three dimensions from an npy file.
func ReadArray(body io.Reader, limits Limits) (tree.Array, error) {
	// The file is kept first, so that memory is given to what it holds and not to what it claims.
	packed, err := spoolAll(body)
	if err != nil {
		return tree.Array{}, err
	}
	defer packed.close()
	file := io.NewSectionReader(packed, 0, packed.size)
	header, err := readArrayHeader(file)
	if err != nil {
		return tree.Array{}, err
	}
	cells := 1.0
	for _, length := range header.shape {
		cells *= float64(length)
	}
	at, _ := file.Seek(0, io.SeekCurrent)
	switch {
	case cells == 0:
		return tree.Array{}, fault.At("#", "the array is empty")
	case cells > float64(limits.Cells):
		return tree.Array{}, fault.New(fault.TooLarge, "#", "the array has %.0f cells, but the limit is %d: split it, or raise the server's limit", cells, limits.Cells)
	case cells*float64(header.width) != float64(packed.size-at):
		return tree.Array{}, damaged("its size does not match its shape")
	}
	if err := limits.Hold(int64(cells)); err != nil {
		return tree.Array{}, err
	}
	values := make([]float64, int(cells))
	if err := header.readValues(file, values); err != nil {
		return tree.Array{}, err
	}
	if header.fortran {
		values = lastFastest(values, header.shape)
	}
	return tree.Array{Shape: header.shape, Data: values}, nil
}

// FromMatrix makes a sheet of the numbers, with no header.
func FromMatrix(ctx context.Context, m array.Matrix, limits Limits) (*Sheet, error) {
	row := -1
	return fromRows(ctx, limits, func(l *line) error {
		if row++; row == m.Rows {
			return io.EOF
		}
		for _, v := range m.Row(row) {
			l.number(v)
		}
		l.end()
		return nil
	})
}

type arrayHeader struct {
	shape     []int
	fortran   bool
	bigEndian bool
	width     int // of a value, in bytes
	decode    func([]byte) float64
}

var (
	typeEntry  = regexp.MustCompile(`['"]descr['"]:\s*['"]([<>|=])(\w+)['"]`)
	orderEntry = regexp.MustCompile(`['"]fortran_order['"]:\s*(True|False)`)
	shapeEntry = regexp.MustCompile(`['"]shape['"]:\s*\(([\d\s,]*)\)`)
)

func readArrayHeader(file io.Reader) (h arrayHeader, err error) {
	text, err := readArrayDictionary(file)
	if err != nil {
		return h, damaged(err)
	}
	kind, order, shape := typeEntry.FindStringSubmatch(text), orderEntry.FindStringSubmatch(text), shapeEntry.FindStringSubmatch(text)
	if order == nil || shape == nil {
		return h, damaged("its header gives no shape")
	}
	if kind == nil || decoders[kind[2]] == nil {
		return h, fault.At("#", "the array does not hold real numbers: save it after astype(float)")
	}
	h = arrayHeader{fortran: order[1] == "True", bigEndian: kind[1] == ">", width: int(kind[2][1] - '0'), decode: decoders[kind[2]]}
	for text := range strings.FieldsSeq(strings.ReplaceAll(shape[1], ",", " ")) {
		length, err := strconv.Atoi(text)
		if err != nil {
			return h, damaged(err)
		}
		h.shape = append(h.shape, length)
	}
	if len(h.shape) < 1 || len(h.shape) > 3 {
		return h, fault.At("#", "the array has %s: save one series in 1, curves in 2 or surfaces in 3", fault.Count(len(h.shape), "dimension"))
	}
	return h, nil
}

// readArrayDictionary reads the signature, the version, a length of 2 or 4 bytes and that much text.
func readArrayDictionary(file io.Reader) (string, error) {
	var start [12]byte
	_, err := io.ReadFull(file, start[:10])
	if version := start[6]; err == nil && version > 1 {
		_, err = io.ReadFull(file, start[10:])
	}
	if err != nil {
		return "", err
	}
	length := binary.LittleEndian.Uint32(start[8:])
	if length > 1<<16 {
		return "", errors.New("its header is too long")
	}
	text := make([]byte, length)
	_, err = io.ReadFull(file, text)
	return string(text), err
}

func (h arrayHeader) readValues(file io.Reader, values []float64) error {
	buffer := make([]byte, blockSize)
	for part := range slices.Chunk(values, blockSize/h.width) {
		if _, err := io.ReadFull(file, buffer[:len(part)*h.width]); err != nil {
			return fmt.Errorf("reading the array: %w", err)
		}
		for i := range part {
			stored := buffer[i*h.width:][:h.width]
			if h.bigEndian {
				slices.Reverse(stored)
			}
			if part[i] = h.decode(stored); math.IsInf(part[i], 0) {
				return fault.At("#", "the array holds an infinite value: replace it, with NaN if it is missing")
			}
		}
	}
	return nil
}

var little = binary.LittleEndian

var decoders = map[string]func(b []byte) float64{
	"f8": func(b []byte) float64 { return math.Float64frombits(little.Uint64(b)) },
	"f4": func(b []byte) float64 { return float64(math.Float32frombits(little.Uint32(b))) },
	"f2": func(b []byte) float64 { return half(b[0], b[1]) },
	"i8": func(b []byte) float64 { return float64(int64(little.Uint64(b))) },
	"i4": func(b []byte) float64 { return float64(int32(little.Uint32(b))) },
	"i2": func(b []byte) float64 { return float64(int16(little.Uint16(b))) },
	"i1": func(b []byte) float64 { return float64(int8(b[0])) },
	"u8": func(b []byte) float64 { return float64(little.Uint64(b)) },
	"u4": func(b []byte) float64 { return float64(little.Uint32(b)) },
	"u2": func(b []byte) float64 { return float64(little.Uint16(b)) },
	"u1": func(b []byte) float64 { return float64(b[0]) },
	"b1": func(b []byte) float64 { return float64(b[0]) },
}

// half decodes a 16-bit float: a sign, 5 bits of exponent and 10 of fraction.
func half(low, high byte) float64 {
	sign, exponent, fraction := 1-2*float64(high>>7), int(high>>2&31), float64(int(high&3)<<8|int(low))
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 31:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return math.Inf(int(sign))
	}
	return math.NaN()
}

// lastFastest reorders values that were stored with the first index fastest.
func lastFastest(values []float64, shape []int) []float64 {
	m := array.Matrix{Rows: len(values) / shape[0], Cols: shape[0], Data: values}.Transpose()
	if len(shape) == 3 {
		for i := range m.Rows {
			copy(m.Row(i), lastFastest(m.Row(i), shape[1:]))
		}
	}
	return m.Data
}
