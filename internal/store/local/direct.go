package local

import (
	"cmp"
	"context"
	"errors"
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sync/errgroup"

	"github.com/loeve-fda/loeve/internal/store"
)

const (
	largeBlob    = 8 << 20
	directPiece  = 1 << 20
	directPieces = 3    // one is filled while the disk has the others
	directAlign  = 4096 // the largest sector in common use
)

// writeBlob sends a large blob straight to the disk, where the system allows that. It must get there
// before the reply anyway, and filling fresh pages of the system's cache on the way can take ten times
// as long as the write.
func writeBlob(file *os.File, blob store.Blob) error {
	if blob.Size() < largeBlob || setDirect(file, true) != nil {
		_, err := blob.WriteTo(file)
		return err
	}
	allocate(file, blob.Size()) // writes that lengthen a file wait for each other
	w := newDirectWriter(file, directPiece)
	_, err := blob.WriteTo(w)
	return w.finish(err)
}

// directWriter writes whole, aligned pieces in the background, and keeps what is left over.
type directWriter struct {
	file   *os.File
	piece  []byte
	offset int64 // of the piece
	spare  chan []byte
	writes *errgroup.Group
	failed context.Context
}

func newDirectWriter(file *os.File, pieceSize int) *directWriter {
	w := &directWriter{file: file, spare: make(chan []byte, directPieces)}
	w.writes, w.failed = errgroup.WithContext(context.Background())
	room := make([]byte, directPieces*pieceSize+directAlign)
	room = room[-uintptr(unsafe.Pointer(&room[0]))%directAlign:]
	for k := range directPieces {
		w.spare <- room[k*pieceSize:][:0:pieceSize]
	}
	w.piece = <-w.spare
	return w
}

func (w *directWriter) Write(p []byte) (written int, err error) {
	for written < len(p) && err == nil {
		fit := min(len(p)-written, cap(w.piece)-len(w.piece))
		w.piece, written = append(w.piece, p[written:][:fit]...), written+fit
		if len(w.piece) == cap(w.piece) {
			err = w.flush()
		}
	}
	return written, err
}

// flush starts to write the piece, and reports the failure of any earlier one.
func (w *directWriter) flush() error {
	piece, offset := w.piece, w.offset
	w.writes.Go(func() error {
		defer func() { w.spare <- piece[:0] }()
		_, err := w.file.WriteAt(piece, offset)
		if errors.Is(err, syscall.EINVAL) { // this file system wants another alignment
			return w.writeCached(piece, offset)
		}
		return err
	})
	w.piece, w.offset = <-w.spare, offset+int64(len(piece))
	return context.Cause(w.failed)
}

// finish waits for the pieces, and unless there was an error, adds what is left over.
func (w *directWriter) finish(err error) error {
	if err = cmp.Or(w.writes.Wait(), err); err != nil {
		return err
	}
	return w.writeCached(w.piece, w.offset)
}

func (w *directWriter) writeCached(p []byte, offset int64) error {
	err := setDirect(w.file, false)
	if err == nil {
		_, err = w.file.WriteAt(p, offset)
	}
	return err
}
