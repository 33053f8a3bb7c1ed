package number

import (
	"context"
	"io"
	"sync"

	"github.com/loeve-fda/loeve/internal/parallel"
)

const (
	// Chunk is how many numbers [Stream] formats as one task.
	Chunk = 4096
	batch = 16 // chunks between two writes
)

var batches = sync.Pool{New: func() any { return new([2][batch][]byte) }}

// Stream writes the text of n numbers to w, in order. Format appends that of numbers lo to hi-1 and
// is called on several cores, while the caller's goroutine writes the text before it.
func Stream(ctx context.Context, w io.Writer, n int, format func(dst []byte, lo, hi int) []byte) error {
	texts := batches.Get().(*[2][batch][]byte)
	defer batches.Put(texts)
	var ready [][]byte
	for turn, start := 0, 0; start < n || len(ready) > 0; turn++ {
		next := texts[turn%2][:min(batch, (n-start+Chunk-1)/Chunk)]
		err := parallel.For(ctx, 1+len(next), func(task int) error {
			if task == 0 {
				return writeAll(w, ready)
			}
			lo := start + (task-1)*Chunk
			next[task-1] = format(next[task-1][:0], lo, min(lo+Chunk, n))
			return nil
		})
		if err != nil {
			return err
		}
		ready, start = next, min(start+batch*Chunk, n)
	}
	return nil
}

func writeAll(w io.Writer, texts [][]byte) error {
	for _, text := range texts {
		if _, err := w.Write(text); err != nil {
			return err
		}
	}
	return nil
}
