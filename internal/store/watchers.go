package store

import (
	"slices"
	"sync"
)

// Watchers implements [Store.Watch] for a store that calls Notify. The zero value is ready to use.
type Watchers struct {
	mu    sync.Mutex
	byKey map[Key][]chan struct{}
}

// Watch implements [Store.Watch].
func (w *Watchers) Watch(key Key) (changed <-chan struct{}, stop func()) {
	signal := make(chan struct{}, 1)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.byKey == nil {
		w.byKey = map[Key][]chan struct{}{}
	}
	w.byKey[key] = append(w.byKey[key], signal)
	return signal, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.byKey[key] = slices.DeleteFunc(w.byKey[key], func(c chan struct{}) bool { return c == signal }); len(w.byKey[key]) == 0 {
			delete(w.byKey, key)
		}
	}
}

// Notify signals those who watch the key.
func (w *Watchers) Notify(key Key) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, signal := range w.byKey[key] {
		select {
		case signal <- struct{}{}:
		default:
		}
	}
}
