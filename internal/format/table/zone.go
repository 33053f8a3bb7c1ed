package table

import (
	"math"
	"slices"
	"time"

	"github.com/loeve-fda/loeve/internal/format/table/cell"
	"github.com/loeve-fda/loeve/internal/format/table/option"
)

func askZone(cause string) error {
	return option.Refuse("zone", "%s: give the clock's zone, such as zone=Europe/Paris or zone=UTC", cause)
}

// applyZone puts every stamp on the clock of the zone, if one is given. Stamps that are all at
// midnight are dates, and keep no offset.
func (r *reader) applyZone(stamps []cell.Stamp, ids names, place func(row int) string) error {
	naive := slices.IndexFunc(stamps, func(s cell.Stamp) bool { return !s.HasOffset() })
	zoned := slices.IndexFunc(stamps, cell.Stamp.HasOffset)
	switch {
	case r.opts.Zone == nil && naive >= 0 && zoned >= 0:
		return askZone(place(zoned) + " has an offset from UTC, but " + place(naive) + " has none")
	case r.opts.Zone != nil && (zoned >= 0 || !allMidnight(stamps)):
		r.settle("zone", r.opts.Zone.String())
		if row := localise(stamps, ids, r.opts.Zone); row >= 0 {
			return option.Refuse("zone", "%s has the time %s, which the clocks of %s skip: give the zone of the file's clock, "+
				"such as zone=UTC, or none if that clock never changes", place(row), stamps[row].Time(), r.opts.Zone)
		}
	}
	if allMidnight(stamps) {
		for row, s := range stamps {
			stamps[row] = cell.Naive(s.Wall())
		}
	}
	return nil
}

// localise gives every stamp the zone's offset, and returns the first row whose time the zone skips,
// or -1. Of an id's two rows in a repeated hour, the earlier is the one that its rows reach first.
func localise(stamps []cell.Stamp, ids names, zone *time.Location) int {
	type reading struct {
		id   int
		wall int64
	}
	clock, met := zoneClock{zone: zone}, map[reading]bool{}
	backwards := newestFirst(stamps, ids)
	for i := range stamps {
		row := i
		if backwards {
			row = len(stamps) - 1 - i
		}
		s := stamps[row]
		if s.HasOffset() {
			stamps[row] = clock.at(s.Instant())
			continue
		}
		early, late, exists := clock.showing(s.Wall())
		if !exists {
			return row
		}
		if stamps[row] = early; early != late {
			key := reading{ids.group(row), s.Wall()}
			if met[key] {
				stamps[row] = late
			}
			met[key] = true
		}
	}
	return -1
}

// newestFirst reports whether the rows of the first id end earlier than they begin.
func newestFirst(stamps []cell.Stamp, ids names) bool {
	last := len(stamps) - 1
	for ids.group(last) != ids.group(0) {
		last--
	}
	return stamps[last] < stamps[0]
}

// zoneClock converts between instants and a zone's clock. It remembers the present stretch between
// two changes of offset, in which nearly every next stamp lies.
type zoneClock struct {
	zone       *time.Location
	start, end int64
	offset     int64
}

// at returns the stamp that the clock shows at an instant.
func (c *zoneClock) at(instant int64) cell.Stamp {
	if instant < c.start || instant >= c.end {
		t := time.UnixMicro(instant).In(c.zone)
		_, seconds := t.Zone()
		start, end := t.ZoneBounds()
		c.start, c.end, c.offset = start.UnixMicro(), end.UnixMicro(), int64(seconds)*cell.Second
		if end.IsZero() {
			c.end = math.MaxInt64
		}
	}
	return cell.Zoned(instant+c.offset, c.offset)
}

// showing returns the first and last stamps at which the clock shows a time, if it ever does.
func (c *zoneClock) showing(wall int64) (early, late cell.Stamp, exists bool) {
	if wall-cell.Day >= c.start && wall+cell.Day < c.end {
		only := cell.Zoned(wall, c.offset)
		return only, only, true
	}
	for _, near := range [...]int64{wall - cell.Day, wall + cell.Day} {
		c.at(near)
		if s := c.at(wall - c.offset); s.Wall() == wall {
			if late = s; !exists {
				early, exists = s, true
			}
		}
	}
	return early, late, exists
}
