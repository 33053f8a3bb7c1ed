package jobs

import (
	"github.com/dustin/go-humanize"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/store"
)

// admit gives a new job a place in the queue, which it keeps until [Service.forget]. By then its
// record, if it has one, holds the place.
func (s *Service) admit(key store.Key, t *task) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	usage := s.Store.Usage()
	all, own := len(s.unstored), usage[key.Owner].Pending
	for _, u := range usage {
		all += u.Pending
	}
	for other := range s.unstored {
		if other.Owner == key.Owner {
			own++
		}
	}
	if all >= s.QueueSize {
		return fault.New(fault.Busy, "#", "the queue is full, with %s unfinished: try again in a moment", fault.Count(all, "job"))
	}
	if own >= s.OwnerQueue {
		return fault.New(fault.Busy, "#", "this key's share of the queue is full, with %s unfinished: wait for some, or cancel them", fault.Count(own, "job"))
	}
	s.unstored[key] = t
	return nil
}

func (s *Service) forget(key store.Key) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.unstored, key)
}

// reserveBytes holds room in the owner's quota while something is written.
func (s *Service) reserveBytes(owner string, bytes int64) (release func(), err error) {
	if s.OwnerQuota == 0 {
		return func() {}, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if used := s.Store.Usage()[owner].Bytes + s.reserved[owner]; used+bytes > s.OwnerQuota {
		return nil, fault.New(fault.Full, "#", "this key has stored %s of its quota of %s, and %s more do not fit: delete datasets or jobs that you no longer need",
			humanize.IBytes(uint64(used)), humanize.IBytes(uint64(s.OwnerQuota)), humanize.IBytes(uint64(bytes)))
	}
	s.reserved[owner] += bytes
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.reserved[owner] -= bytes
	}, nil
}
