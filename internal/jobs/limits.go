package jobs

import (
	"github.com/dustin/go-humanize"

	"github.com/loeve-fda/loeve/internal/fault"
)

// admit holds a place in the queue for a new job. By the time that it is released, the job's record
// holds the place, if it needs one.
func (s *Service) admit(owner string) (release func(), err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	usage := s.Store.Usage()
	all, own := 0, usage[owner].Pending+s.admitted[owner]
	for _, u := range usage {
		all += u.Pending
	}
	for _, count := range s.admitted {
		all += count
	}
	if all >= s.QueueSize {
		return nil, fault.New(fault.Busy, "#", "the queue is full, with %s unfinished: try again in a moment", fault.Count(all, "job"))
	}
	if own >= s.OwnerQueue {
		return nil, fault.New(fault.Busy, "#", "this key's share of the queue is full, with %s unfinished: wait for some, or cancel them", fault.Count(own, "job"))
	}
	s.admitted[owner]++
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.admitted[owner]--
	}, nil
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
