package table

import (
	"cmp"
	"slices"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/table/cell"
	"github.com/loeve-fda/loeve/internal/format/table/option"
)

// grid is the points that a family of texts stands for, sorted.
type grid struct {
	kind   kind
	points []float64
	from   []int        // the place of each point's text
	stamps []cell.Stamp // of dates
}

// headerGrid is a grid in the header, and its columns.
type headerGrid struct {
	grid
	columns []*column
}

const fewestPoints = 3 // by which a header shows that it is a grid

// headerFamilies returns the free columns, and the families of at least so many among their names.
func (r *reader) headerFamilies(ro roles, fewest int) ([]*column, []*family) {
	free := where(ro.free, func(c *column) bool {
		return !c.nameless && (r.opts.Header != option.NoHeader || c.kind() == numbers || c.kind() == nothing)
	})
	return free, slices.DeleteFunc(familiesOf(namesOf(free)), func(f *family) bool {
		return len(f.members) < fewest || ro.prefix != "" && !oneOf(ro.prefix, f.names())
	})
}

func (r *reader) hasGrid(ro roles) bool {
	_, families := r.headerFamilies(ro, fewestPoints)
	return len(families) > 0
}

// headerGrid reads the grid in the header, which may have two points if it has no more.
func (r *reader) headerGrid(ro roles) (headerGrid, error) {
	free, families := r.headerFamilies(ro, fewestPoints)
	if len(families) == 0 {
		_, families = r.headerFamilies(ro, 2)
	}
	switch {
	case len(families) > 1:
		return headerGrid{}, option.Ask("time", "the header holds several grids", distinctNames(families)...)
	case len(families) == 0 && ro.prefix != "":
		return headerGrid{}, r.askTime(&ro)
	case len(families) == 0:
		return headerGrid{}, option.Refuse("header", "the header (%s) holds no grid such as 0, 5, 10 or age1, age2, age3: "+
			"give the number of the header's row, or another layout", quoted(namesOf(r.columns)))
	}
	g, err := r.readGrid(families[0], func(at int) string { return "column " + fault.Quote(free[at].name) })
	return headerGrid{g, pick(free, g.from)}, err
}

// distinctNames gives each family a name that no other has.
func distinctNames(families []*family) []string {
	uses := map[string]int{}
	for _, f := range families {
		for _, name := range slices.Compact(f.names()) {
			uses[name]++
		}
	}
	distinct := make([]string, len(families))
	for i, f := range families {
		names := f.names()
		distinct[i] = names[max(0, slices.IndexFunc(names, func(name string) bool { return uses[name] == 1 }))]
	}
	return distinct
}

// readGrid reads and sorts a family's points. Place names one of the texts in a message.
func (r *reader) readGrid(f *family, place func(at int) string) (g grid, err error) {
	members := f.members
	var points []float64
	switch g.kind = f.kind; f.kind {
	case numbers:
		points, err = r.numberPoints(f)
	case dates:
		points, g.stamps, err = r.datePoints(members)
	default:
		points, members = r.cyclePoints(f)
	}
	if err != nil {
		return grid{}, err
	}
	order := sortedOrder(len(points), func(a, b int) int { return cmp.Compare(points[a], points[b]) })
	g.points, g.stamps = pick(points, order), pick(g.stamps, order)
	for j, k := range order {
		if g.from = append(g.from, members[k].at); j > 0 && g.points[j] == g.points[j-1] {
			return grid{}, fault.At("#", "%s and %s are the same point of the grid, %v: remove or correct one", place(g.from[j-1]), place(g.from[j]), g.points[j])
		}
	}
	if len(points) < 2 {
		return grid{}, fault.At("#", "the grid has %s, but a curve needs at least 2", fault.Count(len(points), "point"))
	}
	return g, nil
}
