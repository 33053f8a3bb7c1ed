package cluster

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/loeve-fda/loeve/internal/store"
	"github.com/loeve-fda/loeve/internal/tree"
)

// partSize is the most that goes into one NATS object, and fits one message. Objects of several
// messages are not safe: during an election the client resends from a buffer that it has since
// refilled, and reports success.
const partSize = 1000 << 10

// object is a blob in the object store. Its name is never used twice.
type object struct {
	Name string `json:"name"` // the record's key, a slash, and a random word
	Size int64  `json:"size"`
}

func (o object) parts() int        { return int((o.Size + partSize - 1) / partSize) }
func (o object) part(i int) string { return fmt.Sprintf("%s/%d", o.Name, i) }

func (s *Store) write(ctx context.Context, key store.Key, blob store.Blob) (object, error) {
	o := object{Name: key.String() + "/" + rand.Text(), Size: blob.Size()}
	w := &partWriter{buffer: make([]byte, 0, min(o.Size, partSize)), put: func(i int, part []byte) error {
		return s.retry(ctx, func(ctx context.Context) error {
			meta := jetstream.ObjectMeta{Name: o.part(i), Opts: &jetstream.ObjectMetaOptions{ChunkSize: uint32(len(part))}}
			_, err := s.blobs.Put(ctx, meta, bytes.NewReader(part))
			return err
		})
	}}
	if _, err := blob.WriteTo(w); err != nil {
		return o, err
	}
	return o, w.flush()
}

type partWriter struct {
	buffer  []byte
	written int
	put     func(i int, part []byte) error
}

func (w *partWriter) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		n := min(len(rest), partSize-len(w.buffer))
		if w.buffer, rest = append(w.buffer, rest[:n]...), rest[n:]; len(w.buffer) == partSize {
			if err := w.flush(); err != nil {
				return 0, err
			}
		}
	}
	return len(p), nil
}

func (w *partWriter) flush() error {
	if len(w.buffer) == 0 {
		return nil
	}
	err := w.put(w.written, w.buffer)
	w.buffer, w.written = w.buffer[:0], w.written+1
	return err
}

// read returns an object's content. It fails with ErrNotFound if the record lets go of the object meanwhile.
func (s *Store) read(ctx context.Context, key store.Key, o object) io.Reader {
	parts := make([]io.Reader, o.parts())
	for i := range parts {
		parts[i] = &lazyReader{fetch: func() (part []byte, err error) {
			err = s.retry(ctx, func(ctx context.Context) (err error) {
				if part, err = s.readPart(ctx, o.part(i)); errors.Is(err, jetstream.ErrObjectNotFound) || errors.Is(err, jetstream.ErrMsgNotFound) {
					return s.explainLoss(ctx, key, o)
				}
				return err
			})
			return part, err
		}}
	}
	return io.MultiReader(parts...)
}

// readPart fetches an object's one message. The client's own Get would set up a consumer for it,
// which all the NATS servers must agree on.
func (s *Store) readPart(ctx context.Context, name string) ([]byte, error) {
	info, err := s.blobs.GetInfo(ctx, name)
	if err != nil {
		return nil, err
	}
	chunk, err := s.blobStream.GetLastMsgForSubject(ctx, chunkSubject+info.NUID)
	if err != nil {
		return nil, err
	}
	digest := sha256.New()
	if digest.Write(chunk.Data); jetstream.GetObjectDigestValue(digest) != info.Digest {
		return nil, tree.ErrCorrupt
	}
	return chunk.Data, nil
}

// explainLoss tells why a part is missing.
func (s *Store) explainLoss(ctx context.Context, key store.Key, o object) error {
	switch e, err := s.entry(ctx, key); {
	case err != nil:
		return err
	case e.Blob != o && e.Spilled != o:
		return store.ErrNotFound
	}
	return tree.ErrCorrupt
}

type lazyReader struct {
	fetch   func() ([]byte, error)
	fetched *bytes.Reader
}

func (r *lazyReader) Read(p []byte) (int, error) {
	if r.fetched == nil {
		part, err := r.fetch()
		if err != nil {
			return 0, err
		}
		r.fetched = bytes.NewReader(part)
	}
	return r.fetched.Read(p)
}

// discard removes the objects of one entry that another does not share. The sweep gets what it misses.
func (s *Store) discard(ctx context.Context, gone, kept entry) {
	for _, o := range []object{gone.Blob, gone.Spilled} {
		for i := 0; i < o.parts() && o != kept.Blob && o != kept.Spilled; i++ {
			if info, err := s.blobs.GetInfo(ctx, o.part(i)); err == nil {
				_ = s.purgePart(ctx, info)
			}
		}
	}
}
