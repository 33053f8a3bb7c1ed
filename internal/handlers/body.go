package handlers

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/dustin/go-humanize"
	"github.com/klauspost/compress/gzip"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/memory"
)

// body is a request's content, unpacked, held to the size limit and counted against the memory
// budget as it arrives. Its errors are faults.
type body struct {
	source io.Reader
	size   int64 // as declared, or -1
	limit  int64
	budget memory.Account

	growing sync.Mutex
	claim   *memory.Claim

	mayHoldParams bool
	holdsJSON     bool
	read, quotes  int64
	marks         [len(separators)]int64
}

// separators are what can stand between two numbers. The commonest of them counts the numbers.
const separators = ",;\t| \n"

// bytesPerNumber allows for the copy that a reader makes as it assembles a dataset.
const bytesPerNumber = 16

// openBody starts to read a request. The caller releases the claim once the data are stored.
func (a *api) openBody(c *call) (*body, error) {
	b := &body{source: c.request.Body, size: c.request.ContentLength, limit: a.MaxBody, budget: a.Jobs.Budget.Transfers}
	if b.size > b.limit {
		return nil, b.tooLarge()
	}
	var err error
	switch encoding := strings.ToLower(c.request.Header.Get("Content-Encoding")); encoding {
	case "", "identity":
	case "gzip":
		b.size = -1
		if b.source, err = gzip.NewReader(b.source); err != nil {
			return nil, fault.New(fault.Unreadable, "#/headers/Content-Encoding", "is gzip, but the body is not: leave the header out, or send the compressed file with --data-binary")
		}
	default:
		return nil, fault.New(fault.Unreadable, "#/headers/Content-Encoding", "is %s, but only gzip is understood", fault.Quote(encoding))
	}
	b.claim = b.budget.Empty() // it grows with what arrives, so a slow client holds only what it has sent
	return b, nil
}

func (b *body) tooLarge() error {
	return fault.New(fault.TooLarge, "#", "the body is larger than the limit of %s (once unpacked, if compressed): split the data, or raise the server's --max-body",
		humanize.IBytes(uint64(b.limit)))
}

func (b *body) Read(p []byte) (int, error) {
	n, err := b.source.Read(p)
	if b.read += int64(n); b.read > b.limit {
		return 0, b.tooLarge()
	}
	if err := b.claimFor(p[:n]); err != nil {
		return 0, err
	}
	switch {
	case err == nil || err == io.EOF:
		return n, err
	case errors.Is(err, os.ErrDeadlineExceeded):
		return n, fault.New(fault.Unreadable, "#", "the body stalled after %d bytes, and nothing was stored: send it again, or raise the server's --client-timeout", b.read)
	}
	return n, fault.New(fault.Unreadable, "#", "the body was cut off or damaged after %d bytes (%v), and nothing was stored: send it again", b.read, err)
}

// claimFor grows the claim to what the text so far may become: its numbers and strings, or if it has few, itself.
func (b *body) claimFor(text []byte) error {
	const neverMuch, paramsWithin, bytesPerParam, bytesPerQuote = 256 << 10, 8 << 20, 48, 32
	if b.size >= 0 && b.size < neverMuch {
		return b.reserve(4 * b.size)
	}
	numbers := int64(0)
	for i := range b.marks {
		b.marks[i] += int64(bytes.Count(text, []byte{separators[i]}))
		numbers = max(numbers, b.marks[i])
	}
	need := bytesPerNumber * numbers
	if b.quotes += int64(bytes.Count(text, []byte{'"'})); b.holdsJSON { // a file's reader claims for its own texts
		need += bytesPerQuote * b.quotes
	}
	need = max(need, b.read)
	if b.mayHoldParams && b.read <= paramsWithin { // unlike a dataset's numbers, those are decoded one by one
		need = max(need, min(bytesPerParam*numbers, b.budget.Most()))
	}
	return b.reserve(need)
}

func (b *body) reserve(need int64) error {
	if err := b.budget.Fits(float64(need), "reading this body", "split the data"); err != nil {
		return err
	}
	b.growing.Lock()
	defer b.growing.Unlock()
	if !b.claim.TryGrow(need) {
		return memory.ErrBusy
	}
	return nil
}
