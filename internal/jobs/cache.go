package jobs

import (
	"sync"
	"time"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/store"
)

// cacheLife is how long an unused dataset stays in memory. An idle server holds none.
const cacheLife = time.Minute

// cache keeps recently used datasets decoded, since jobs on one dataset come in bursts. Datasets
// never change and callers check that the record exists, so no entry can be stale.
type cache struct {
	mu      sync.Mutex
	room    int64
	entries map[cacheKey]*cacheEntry
}

type cacheKey struct {
	store.Key
	field string // of a job's result
}

type cacheEntry struct {
	data   *dataset.Dataset
	bytes  int64
	expiry *time.Timer
}

func newCache(room int64) *cache { return &cache{room: room, entries: map[cacheKey]*cacheEntry{}} }

func (c *cache) load(key cacheKey, bytes int64, read func() (*dataset.Dataset, error)) (*dataset.Dataset, error) {
	c.mu.Lock()
	entry := c.entries[key]
	c.mu.Unlock()
	if entry != nil {
		entry.expiry.Reset(cacheLife)
		return entry.data, nil
	}
	data, err := read()
	if err == nil {
		c.add(key, data, bytes)
	}
	return data, err
}

// add keeps the dataset if there is room. What is there stays: under pressure, evicting would only
// trade one reload for another.
func (c *cache) add(key cacheKey, data *dataset.Dataset, bytes int64) {
	const overhead = 1 << 10
	c.mu.Lock()
	defer c.mu.Unlock()
	if bytes += overhead; bytes <= c.room && c.entries[key] == nil {
		c.room -= bytes
		c.entries[key] = &cacheEntry{data, bytes, time.AfterFunc(cacheLife, func() {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.evict(key)
		})}
	}
}

// forget drops whatever came from a record.
func (c *cache) forget(record store.Key) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for key := range c.entries {
		if key.Key == record {
			c.evict(key)
		}
	}
}

func (c *cache) evict(key cacheKey) {
	if entry := c.entries[key]; entry != nil {
		entry.expiry.Stop()
		c.room += entry.bytes
		delete(c.entries, key)
	}
}
