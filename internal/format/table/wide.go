package table

import (
	"cmp"
	"slices"
	"strings"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/table/cell"
	"github.com/loeve-fda/loeve/internal/format/table/option"
)

// readWide reads a curve from each row. With the value option it gives those columns instead, as
// variables in the order of the curves.
func (r *reader) readWide(ro roles) (*dataset.Dataset, error) {
	d, err := r.wideCurves(ro)
	if err != nil {
		return nil, err
	}
	if ro.value != nil {
		r.use("value", ro.value...)
		ids, err := idsOf(ro.value)
		return &dataset.Dataset{Kind: dataset.Series, Values: d.Values.Transpose(), IDs: ids}, err
	}
	if mostlyMissing(d.Values.Data) {
		r.warn("mostly_missing", "layout", "most cells are missing: if each curve has its own times, give layout=long")
	}
	return d, nil
}

func mostlyMissing(values []float64) bool {
	present := 0
	for _, v := range values {
		if isValue(v) {
			if present++; 2*present >= len(values) {
				return false
			}
		}
	}
	return true
}

func (r *reader) wideCurves(ro roles) (*dataset.Dataset, error) {
	if ro.time != nil {
		return nil, option.Refuse("time", "names a column, but a wide table has its times in the header: give id=%s, or another layout", ro.time[0].name)
	}
	g, err := r.headerGrid(ro)
	if err != nil {
		return nil, err
	}
	if ro.prefix != "" {
		r.settle("time", ro.prefix)
	}
	rows, err := r.wideRows(ro, g)
	if err != nil {
		return nil, err
	}
	columns := g.columns
	if ro.value != nil {
		for _, c := range columns {
			c.used = true // they are the curves, which another upload reads
		}
		columns = ro.value
	}
	d := &dataset.Dataset{Kind: dataset.Curves, Grid: g.points, Names: rows.Names}
	if d.Values, err = r.loadValues(columns); err != nil {
		return nil, err
	}
	if rows.dates == nil {
		return d, nil
	}
	d = pickRows(d, rows.inOrder())
	if slices.Sort(rows.dates); g.kind == clocks && rows.groups.codes == nil {
		return r.withAbsentDays(d, rows.dates)
	}
	return d, nil
}

// wideRows is what a wide table says of its rows besides their values.
type wideRows struct {
	dataset.Names
	dates  []cell.Stamp // if the ids are dates, or end in them
	groups names        // the ids without those dates
}

func (w wideRows) inOrder() []int {
	return sortedOrder(len(w.dates), func(a, b int) int {
		return cmp.Or(cmp.Compare(w.groups.group(a), w.groups.group(b)), cmp.Compare(w.dates[a], w.dates[b]))
	})
}

// wideRows takes the ids from the id columns, or else from a first column in which nothing repeats.
func (r *reader) wideRows(ro roles, g headerGrid) (rows wideRows, err error) {
	labels, err := r.loadNames("labels", ro.labels)
	if err != nil {
		return rows, err
	}
	columns := ro.id
	if first := r.firstOutside(ro, g); columns == nil && first != nil {
		texts, err := r.loadTexts([]*column{first})
		if err != nil {
			return rows, err
		}
		if len(texts.list) == len(texts.codes) || first.kind() == dates && g.kind == clocks && len(ro.free) == len(g.columns)+1 {
			columns = []*column{first}
		}
	}
	if columns != nil {
		rows, err = r.wideIDs(columns)
	}
	rows.Labels = labels.texts()
	return rows, err
}

func (r *reader) wideIDs(columns []*column) (rows wideRows, err error) {
	last, others := columns[len(columns)-1], columns
	if last.kinds[dates] == last.filled() && last.kind() == dates || last.kind() == dates && oneOf(last.name, timeNames) {
		if rows.dates, err = r.loadDates(last); err != nil {
			return rows, err
		}
		others = columns[:len(columns)-1]
	}
	if rows.groups, err = r.loadNames("id", others); err != nil {
		return rows, err
	}
	r.use("id", columns...)
	if rows.IDs = rows.groups.texts(); rows.dates != nil {
		rows.IDs = datedIDs(rows.IDs, rows.dates)
	}
	seen := make(map[string]int, len(rows.IDs))
	for i, id := range rows.IDs {
		if first, repeated := seen[id]; repeated && id == "" {
			return rows, r.noID(first, columns[0])
		} else if repeated {
			return rows, option.Refuse("id", "%s repeats the id %s of %s: give each row its own, or name more columns, as in id=%s,visit",
				r.rowName(i), fault.Quote(id), r.rowName(first), strings.Join(namesOf(columns), ","))
		}
		seen[id] = i
	}
	return rows, nil
}

// datedIDs writes dates in ISO 8601, all alike, after the groups if there are any.
func datedIDs(groups []string, stamps []cell.Stamp) []string {
	write := cell.Stamp.Time
	if allMidnight(stamps) {
		write = cell.Stamp.Date
	}
	ids := make([]string, len(stamps))
	for i, stamp := range stamps {
		if ids[i] = write(stamp); groups != nil {
			ids[i] = groups[i] + "/" + ids[i]
		}
	}
	return ids
}

// pickRows returns the given rows, and copies nothing if those are all of them in order.
func pickRows(d *dataset.Dataset, rows []int) *dataset.Dataset {
	if len(rows) == d.Rows() && slices.IsSorted(rows) {
		return d
	}
	picked := d.Pick(rows)
	if picked.Origin = nil; d.IDs == nil {
		picked.IDs = nil
	}
	return picked
}
