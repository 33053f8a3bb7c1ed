package parallel

import "context"

// Ranges is [Chunks] for a body that cannot fail. A single range costs no more than a call, so it
// suits the passes over a series that is usually short.
func Ranges(ctx context.Context, n, size int, body func(lo, hi int)) error {
	if n > size {
		return Chunks(ctx, n, size, func(lo, hi int) error { body(lo, hi); return nil })
	}
	if n > 0 {
		body(0, n)
	}
	return nil
}
