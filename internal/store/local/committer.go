package local

import (
	"cmp"
	"errors"
	"sync"
)

// committer groups writes: those that arrive during one commit share the next. Unlike bbolt's own
// Batch it needs no timer, so a lone write waits for nothing and batches grow with the load.
type committer struct {
	turn sync.Mutex // held by the batch that is being committed

	mu   sync.Mutex
	open *batch // the one that new changes join
}

var errInterrupted = errors.New("the commit was interrupted")

type batch struct {
	changes []*change
	done    chan struct{}
	err     error
}

func (g *committer) do(c *change, commit func([]*change) error) error {
	g.mu.Lock()
	first := g.open == nil
	if first {
		g.open = &batch{done: make(chan struct{})}
	}
	b := g.open
	b.changes = append(b.changes, c)
	g.mu.Unlock()

	if first {
		g.run(b, commit)
	}
	<-b.done
	return cmp.Or(b.err, c.refusal)
}

func (g *committer) run(b *batch, commit func([]*change) error) {
	g.turn.Lock()
	defer g.turn.Unlock()
	defer close(b.done)
	g.mu.Lock()
	g.open = nil
	g.mu.Unlock()
	b.err = errInterrupted // stays if commit panics, so that no one takes the batch for written
	b.err = commit(b.changes)
}
