package dataset

import (
	"fmt"
	"slices"
	"time"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/tree"
)

// Timeline is the time axis of a series: numbers, or ISO 8601 dates or times, or neither.
type Timeline struct {
	Numbers []float64
	Stamps  []string
}

// Dated returns ids as a timeline if they are increasing dates or times, and otherwise nothing.
func Dated(ids []string) Timeline {
	if times, _, ok := ParseStamps(ids); !ok || firstOutOfOrder(times) > 0 {
		return Timeline{}
	}
	return Timeline{Stamps: ids}
}

// IsZero reports whether the series has no time axis.
func (l Timeline) IsZero() bool { return l.Numbers == nil && l.Stamps == nil }

// Len returns the number of times.
func (l Timeline) Len() int { return len(l.Numbers) + len(l.Stamps) }

// Slice returns times lo to hi-1, or nothing if there is no time axis.
func (l Timeline) Slice(lo, hi int) Timeline {
	switch {
	case l.Stamps != nil:
		return Timeline{Stamps: l.Stamps[lo:hi]}
	case l.Numbers != nil:
		return Timeline{Numbers: l.Numbers[lo:hi]}
	}
	return l
}

// EncodeTree makes a timeline a plain list.
func (l Timeline) EncodeTree() any {
	if l.Stamps != nil {
		return l.Stamps
	}
	return l.Numbers
}

// DecodeTree undoes EncodeTree.
func (l *Timeline) DecodeTree(node any) error {
	if _, numeric := node.(tree.Array); numeric {
		return tree.Into(node, &l.Numbers)
	}
	return tree.Into(node, &l.Stamps)
}

const localTime = "2006-01-02T15:04:05.999999999"

var stampLayouts = []string{
	time.DateOnly, time.RFC3339Nano, localTime, "2006-01-02 15:04:05.999999999", "2006-01-02T15:04", "2006-01", "2006",
}

// parseStamp is [time.Parse]. That is twice as quick on RFC 3339, so the usual layouts are completed to it.
func parseStamp(layout, stamp string) (time.Time, error) {
	switch layout {
	case time.DateOnly:
		return time.Parse(time.RFC3339Nano, stamp+"T00:00:00Z")
	case localTime:
		return time.Parse(time.RFC3339Nano, stamp+"Z")
	}
	return time.Parse(layout, stamp)
}

// ParseStamps reads ISO 8601 dates or times that are all written alike, and returns their layout.
// On failure, the times returned are those before the stamp at fault.
func ParseStamps(stamps []string) (times []time.Time, layout string, ok bool) {
	if len(stamps) == 0 {
		return nil, "", false
	}
	fits := slices.IndexFunc(stampLayouts, func(layout string) bool {
		_, err := parseStamp(layout, stamps[0])
		return err == nil
	})
	if fits < 0 {
		return nil, "", false
	}
	times, layout = make([]time.Time, len(stamps)), stampLayouts[fits]
	for j, stamp := range stamps {
		var err error
		if times[j], err = parseStamp(layout, stamp); err != nil {
			return times[:j], layout, false
		}
	}
	return times, layout, true
}

func (l Timeline) validate(pointer string) error {
	if l.Stamps == nil {
		return checkIncreasing(pointer, l.Numbers)
	}
	if l.steady() {
		return nil
	}
	times, _, ok := ParseStamps(l.Stamps)
	if !ok {
		return fault.At(fmt.Sprintf("%s/%d", pointer, len(times)),
			"is %s, but times must be numbers, or all be written as 2025-03-30, 2025-03-30T03:00:00 or 2025-03-30T03:00:00+02:00",
			fault.Quote(l.Stamps[len(times)]))
	}
	if j := firstOutOfOrder(times); j > 0 {
		return fault.At(fmt.Sprintf("%s/%d", pointer, j), "is %s after %s, but the times must increase: sort them, and the values with them",
			l.Stamps[j], l.Stamps[j-1])
	}
	return nil
}

// firstOutOfOrder returns the place of the first time that is not after the one before it, or 0.
func firstOutOfOrder(times []time.Time) int {
	for j := 1; j < len(times); j++ {
		if !times[j].After(times[j-1]) {
			return j
		}
	}
	return 0
}
