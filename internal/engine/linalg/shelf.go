package linalg

import (
	"slices"
	"sync"
	"time"
)

// shelf keeps large working memory for a second, for the next job to take. A [sync.Pool] would lose
// it about half of the time: it hides a lone item from the other cores, and a collection follows each job.
type shelf[T any] struct {
	mu       sync.Mutex
	items    []*T
	expiring bool
}

func (s *shelf[T]) take() *T {
	s.mu.Lock()
	defer s.mu.Unlock()
	last := len(s.items) - 1
	if last < 0 {
		return new(T)
	}
	item := s.items[last]
	s.items = slices.Delete(s.items, last, last+1)
	return item
}

func (s *shelf[T]) put(item *T) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.items = append(s.items, item); !s.expiring {
		s.expiring = true
		time.AfterFunc(time.Second, s.empty)
	}
}

func (s *shelf[T]) empty() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.items, s.expiring = nil, false
}
