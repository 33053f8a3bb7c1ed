package catalogue

import (
	"context"
	"sync/atomic"
)

// fuse is a context that counts the looks at it, and is cancelled at a chosen one. That puts a cancel
// at the same point of a run whatever the machine's speed.
type fuse struct {
	context.Context
	cancel func()
	length int64 // the looks that find it alive; negative for all
	looks  atomic.Int64
}

func newFuse(parent context.Context, length int64) *fuse {
	f := &fuse{length: length}
	f.Context, f.cancel = context.WithCancel(parent)
	return f
}

func (f *fuse) Err() error {
	if f.looks.Add(1) == f.length+1 {
		f.cancel()
	}
	return f.Context.Err()
}
