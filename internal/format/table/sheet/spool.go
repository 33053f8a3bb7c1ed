package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
)

const (
	blockSize = 1 << 18 // small enough to stay in a core's cache from being read to being parsed
	inMemory  = 1 << 21 // a spool larger than this moves to a file
)

// spool keeps bytes to be read again: in memory while they are few, and then in a temporary file.
type spool struct {
	memory []byte
	file   *os.File
	size   int64
	named  bool // the file still has its name, as on Windows
}

func (s *spool) Write(p []byte) (n int, err error) {
	s.size += int64(len(p))
	if s.size <= inMemory {
		s.memory = append(s.memory, p...)
		return len(p), nil
	}
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "upload-*"); err != nil {
			return 0, err
		}
		s.named = os.Remove(s.file.Name()) != nil // a file without a name leaves nothing after a crash
		if _, err = s.file.Write(s.memory); err != nil {
			return 0, err
		}
		s.memory = nil
	}
	return s.file.Write(p)
}

func (s *spool) ReadAt(p []byte, offset int64) (int, error) {
	if s.file != nil {
		return s.file.ReadAt(p, offset)
	}
	return bytes.NewReader(s.memory).ReadAt(p, offset)
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// read lends a stretch of the bytes until release is called.
func (s *spool) read(offset int64, size int) (stretch []byte, release func(), err error) {
	if s.file == nil {
		return s.memory[offset:][:size], func() {}, nil
	}
	const page = 4096
	lead := int(offset % page) // some CPUs copy five times as slowly to a place just out of line with the source
	buffer := buffers.Get().(*[]byte)
	if cap(*buffer) < lead+size {
		*buffer = make([]byte, max(lead+size, blockSize+blockSize/4))
	}
	stretch = (*buffer)[:lead+size]
	_, err = s.file.ReadAt(stretch, offset-int64(lead))
	return stretch[lead:], func() { buffers.Put(buffer) }, err
}

func (s *spool) close() error {
	switch {
	case s.file == nil:
		return nil
	case !s.named:
		go s.file.Close() // freeing its pages takes a while, and nothing depends on that
		return nil
	}
	return errors.Join(s.file.Close(), os.Remove(s.file.Name()))
}

// spoolAll keeps a whole file, for a format that is read from its end.
func spoolAll(body io.Reader) (*spool, error) {
	s := &spool{}
	if _, err := io.Copy(s, body); err != nil {
		return nil, errors.Join(fmt.Errorf("reading the file: %w", err), s.close())
	}
	return s, nil
}
