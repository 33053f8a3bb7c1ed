package export

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/tree"
)

// NPY streams the numbers of a table, without its labels, in version 1.0 of NumPy's format.
// It refuses a table of text alone before writing anything.
func NPY(ctx context.Context, w io.Writer, t *Table) error {
	if len(t.Data) == 0 && len(t.Beside) > 0 && t.Axes[0].Len > 0 {
		return fault.At("#", "this table holds text, and npy only numbers: ask for CSV")
	}
	if _, err := w.Write(npyHeader(t)); err != nil {
		return err
	}
	const piece = 1 << 20
	for bytes := range slices.Chunk(tree.Bytes(t.Data), piece) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if _, err := w.Write(bytes); err != nil {
			return err
		}
	}
	return nil
}

func npyHeader(t *Table) []byte {
	const magic, alignment = "\x93NUMPY\x01\x00", 64
	order, shape := "False", ""
	if t.Transposed {
		order = "True"
	}
	for _, axis := range t.Axes {
		shape += fmt.Sprintf("%d,", axis.Len)
	}
	text := fmt.Sprintf("{'descr': '<f8', 'fortran_order': %s, 'shape': (%s), }", order, shape)
	text += strings.Repeat(" ", alignment-1-(len(magic)+2+len(text))%alignment) + "\n"
	return append(binary.LittleEndian.AppendUint16([]byte(magic), uint16(len(text))), text...)
}
