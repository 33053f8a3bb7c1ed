package local

import (
	"errors"
	"os"
	"syscall"
	"unsafe"

	"github.com/loeve-fda/loeve/internal/store"
)

const (
	largeBlob   = 8 << 20
	directPiece = 2 << 20
	directAlign = 4096 // the largest sector in common use
)

// writeBlob sends a large blob straight to the disk, where the system allows that. It must get there
// before the reply anyway, and filling fresh pages of the system's cache on the way can take ten times
// as long as the write.
func writeBlob(file *os.File, blob store.Blob) error {
	if blob.Size() < largeBlob || setDirect(file, true) != nil {
		_, err := blob.WriteTo(file)
		return err
	}
	room := make([]byte, directPiece+directAlign)
	skip := -uintptr(unsafe.Pointer(&room[0])) % directAlign
	w := &directWriter{file: file, piece: room[skip : skip : skip+directPiece]}
	if _, err := blob.WriteTo(w); err != nil {
		return err
	}
	return w.writeCached(w.piece)
}

// directWriter writes whole, aligned pieces, and keeps what is left over.
type directWriter struct {
	file  *os.File
	piece []byte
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

func (w *directWriter) flush() error {
	n, err := w.file.Write(w.piece)
	if errors.Is(err, syscall.EINVAL) { // this file system wants another alignment
		err = w.writeCached(w.piece[n:])
	}
	w.piece = w.piece[:0]
	return err
}

func (w *directWriter) writeCached(p []byte) error {
	err := setDirect(w.file, false)
	if err == nil {
		_, err = w.file.Write(p)
	}
	return err
}
