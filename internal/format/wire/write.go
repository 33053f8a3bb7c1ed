package wire

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"
	"sync"

	"github.com/loeve-fda/loeve/internal/format/number"
	"github.com/loeve-fda/loeve/internal/tree"
)

const flushBytes = 64 << 10

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// Write streams a node of package tree as compact JSON. A number that is not finite becomes null.
// A json.RawMessage may stand for a node, and is written as it is.
func Write(ctx context.Context, w io.Writer, node any) error {
	buffer := buffers.Get().(*[]byte)
	e := encoder{ctx: ctx, w: w, text: (*buffer)[:0]}
	e.node(node)
	e.flush()
	*buffer = e.text
	buffers.Put(buffer)
	return e.err
}

// encoder writes nothing more after its first error.
type encoder struct {
	ctx  context.Context
	w    io.Writer
	text []byte
	err  error
}

func (e *encoder) flush() {
	if e.err == nil && len(e.text) > 0 {
		_, e.err = e.w.Write(e.text)
	}
	e.text = e.text[:0]
}

func (e *encoder) node(node any) {
	switch node := node.(type) {
	case nil:
		e.text = append(e.text, "null"...)
	case bool:
		e.text = strconv.AppendBool(e.text, node)
	case int64:
		e.text = strconv.AppendInt(e.text, node, 10)
	case float64:
		e.text = appendCell(e.text, node)
	case string:
		e.text = appendQuoted(e.text, node)
	case json.RawMessage:
		if len(node) == 0 {
			e.node(nil)
		}
		e.text = append(e.text, node...)
	case tree.Array:
		e.array(node)
	case tree.List:
		e.sequence("[]", len(node), func(i int) { e.node(node[i]) })
	case tree.Object:
		e.sequence("{}", len(node), func(i int) {
			e.text = append(appendQuoted(e.text, node[i].Name), ':')
			e.node(node[i].Value)
		})
	default:
		e.err = fmt.Errorf("wire: a %T is not a node", node)
	}
}

func (e *encoder) sequence(brackets string, n int, element func(i int)) {
	e.text = append(e.text, brackets[0])
	for i := 0; i < n && e.err == nil; i++ {
		if i > 0 {
			e.text = append(e.text, ',')
		}
		if element(i); len(e.text) >= flushBytes && e.err == nil {
			e.err = e.ctx.Err()
			e.flush()
		}
	}
	e.text = append(e.text, brackets[1])
}

func (e *encoder) array(a tree.Array) {
	switch n := len(a.Data); {
	case n == 0:
		e.sequence("[]", a.Shape[0], func(i int) { e.node(a.Index(i)) })
	case n <= 2*number.Chunk:
		e.text = appendCells(e.text, a, 0, n)
	default:
		if e.flush(); e.err == nil {
			e.err = number.Stream(e.ctx, e.w, n, func(dst []byte, lo, hi int) []byte { return appendCells(dst, a, lo, hi) })
		}
	}
}

// appendCells appends cells lo to hi-1 of an array, with the brackets and commas that go with them.
func appendCells(dst []byte, a tree.Array, lo, hi int) []byte {
	cols := a.Shape[len(a.Shape)-1]
	for lo < hi {
		end := min(hi, lo-lo%cols+cols)
		dst = appendBrackets(dst, '[', a.Shape, lo)
		dst = number.AppendList(dst, a.Data[lo:end], "null")
		dst = appendBrackets(dst[:len(dst)-1], ']', a.Shape, end)
		if lo = end; end < len(a.Data) {
			dst = append(dst, ',')
		}
	}
	return dst
}

// appendBrackets appends a bracket for each dimension that has a boundary before cell i.
func appendBrackets(dst []byte, bracket byte, shape []int, i int) []byte {
	for d := len(shape) - 1; d >= 0 && i%shape[d] == 0; d-- {
		dst, i = append(dst, bracket), i/shape[d]
	}
	return dst
}

func appendCell(dst []byte, v float64) []byte {
	if math.Abs(v) <= math.MaxFloat64 {
		return number.Append(dst, v)
	}
	return append(dst, "null"...)
}

func appendQuoted(dst []byte, text string) []byte {
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' || c == '<' || c == '>' || c == '&' {
			quoted, _ := json.Marshal(text) // a string always encodes
			return append(dst, quoted...)
		}
	}
	return append(append(append(dst, '"'), text...), '"')
}
