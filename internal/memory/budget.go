// Package memory keeps the process within its memory limit: a budget that jobs, uploads, downloads
// and plots all claim from, and settings for the garbage collector.
package memory

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/sync/semaphore"

	"github.com/loeve-fda/loeve/internal/fault"
)

// Shares of the limit. The rest is for the runtime, connections and garbage not yet collected.
const (
	largeJobsShare  = 0.40
	mediumJobsShare = 0.10
	transfersShare  = 0.18
	tinyShare       = 0.04 // for tiny jobs and tiny transfers
	cacheShare      = 0.08
	heapShare       = 0.85
)

// ErrBusy is the fault for work that would fit, but not now.
var ErrBusy = fault.New(fault.Busy, "#", "the server's memory is taken up by other work: try again in a moment")

// Budget divides the limit into pools, each of which serves its claims in order of arrival. So a
// large claim is never starved by small ones, and holds up neither them nor work of another kind.
type Budget struct {
	Jobs      Account
	Transfers Account // uploads, downloads and plots
	Limit     int64   // what the whole process may use
	Cache     int64   // set aside for data that can be loaded again

	claimed atomic.Int64
}

// Account is what one kind of work claims from.
type Account struct {
	pools   []pool // for ever larger claims
	claimed *atomic.Int64
}

type pool struct {
	*semaphore.Weighted
	most int64 // the largest claim that it takes
}

// NewBudget returns the budget of a process that may use limit bytes in all.
func NewBudget(limit int64) *Budget {
	newPool := func(share float64, leastClaims int64) pool {
		size := int64(share * float64(limit))
		return pool{semaphore.NewWeighted(size), size / leastClaims}
	}
	b, tiny := &Budget{Limit: limit, Cache: int64(cacheShare * float64(limit))}, newPool(tinyShare, 10)
	b.Jobs = Account{[]pool{tiny, newPool(mediumJobsShare, 2), newPool(largeJobsShare, 1)}, &b.claimed}
	b.Transfers = Account{[]pool{tiny, newPool(transfersShare, 1)}, &b.claimed}
	return b
}

// Claimed returns the bytes held now.
func (b *Budget) Claimed() int64 { return b.claimed.Load() }

// Most returns the largest claim that can ever be met.
func (a Account) Most() int64 { return a.pools[len(a.pools)-1].most }

// Fits refuses a need that can never be met. What names the work, and advice is the way out.
func (a Account) Fits(bytes float64, what, advice string) error {
	if bytes <= float64(a.Most()) {
		return nil
	}
	return fault.New(fault.TooLarge, "#", "%s needs about %s of memory, and this server can give it %s: %s, or raise the server's --memory-limit",
		what, humanize.IBytes(uint64(min(bytes, 1<<62))), humanize.IBytes(uint64(a.Most())), advice)
}

func (a Account) poolFor(bytes int64) pool {
	for _, p := range a.pools {
		if bytes <= p.most {
			return p
		}
	}
	return a.pools[len(a.pools)-1]
}

// Claim is memory held from an [Account]. It is not safe for concurrent use.
type Claim struct {
	account Account
	bytes   int64
}

// Empty returns a claim of nothing, to be grown.
func (a Account) Empty() *Claim { return &Claim{account: a} }

// Claim waits until the bytes are free, or all that can be if they are more.
func (a Account) Claim(ctx context.Context, bytes int64) (*Claim, error) {
	bytes = min(bytes, a.Most())
	if err := a.poolFor(bytes).Acquire(ctx, bytes); err != nil {
		return nil, context.Cause(ctx)
	}
	a.claimed.Add(bytes)
	return &Claim{a, bytes}, nil
}

// ClaimSoon is Claim for work that should not wait long: it gives up with [ErrBusy].
func (a Account) ClaimSoon(ctx context.Context, bytes int64) (*Claim, error) {
	const patience = 5 * time.Second
	soon, cancel := context.WithTimeoutCause(ctx, patience, ErrBusy)
	defer cancel()
	return a.Claim(soon, bytes)
}

// TryGrow raises the claim to bytes if they are free now. It cannot wait, since two holders that
// waited for each other would never go on.
func (c *Claim) TryGrow(bytes int64) bool {
	from, to := c.account.poolFor(c.bytes), c.account.poolFor(bytes)
	switch {
	case bytes <= c.bytes:
		return true
	case from == to && to.TryAcquire(bytes-c.bytes):
	case from != to && to.TryAcquire(bytes):
		from.Release(c.bytes)
	default:
		return false
	}
	c.account.claimed.Add(bytes - c.bytes)
	c.bytes = bytes
	return true
}

// Collect says that most of what was claimed has become garbage. If that is much, and nothing else is
// at work, a collection starts now, so that the next work reuses these pages and needs no fresh ones.
func (c *Claim) Collect() {
	const much = 2 << 20
	if c.bytes > much && c.account.claimed.Load() < c.bytes+much {
		go runtime.GC()
	}
}

// Release gives the memory back. It may be called more than once.
func (c *Claim) Release() {
	c.account.poolFor(c.bytes).Release(c.bytes)
	c.account.claimed.Add(-c.bytes)
	c.bytes = 0
}
