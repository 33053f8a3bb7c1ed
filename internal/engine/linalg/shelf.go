package linalg

import (
	"sync"
	"weak"
)

// shelf is a [sync.Pool] for large working memory. That alone hides a lone item from the other cores,
// so that every second job would pay for fresh pages.
type shelf[T any] struct {
	keeper sync.Pool // is never asked: it only keeps each item alive through one collection
	mu     sync.Mutex
	items  []weak.Pointer[T]
}

func (s *shelf[T]) take() *T {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.items) > 0 {
		item := s.items[len(s.items)-1].Value()
		if s.items = s.items[:len(s.items)-1]; item != nil {
			return item
		}
	}
	return new(T)
}

func (s *shelf[T]) put(item *T) {
	s.keeper.Put(item)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.items = append(s.items, weak.Make(item))
}
