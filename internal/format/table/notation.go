package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/table/cell"
	"github.com/loeve-fda/loeve/internal/format/table/option"
	"github.com/loeve-fda/loeve/internal/format/table/sheet"
)

// notation is how a table writes its numbers.
type notation struct {
	mark      cell.Mark
	plain     cell.Mark // the mark to try first, which is a point in a format that knows its numbers
	plainOnly bool      // nothing has shown the mark, so a number that needs one must be looked at
}

func (n notation) number(text []byte) (float64, bool) {
	if n.plain == cell.Point {
		if v, ok := cell.Plain(text); ok || n.plainOnly {
			return v, ok
		}
	}
	return cell.Number(text, n.mark)
}

// notation settles the decimal mark: the one under which more cells are numbers.
func (r *reader) notation() (notation, error) {
	mark, shown, err := r.decimalMark()
	r.settle("decimal", map[cell.Mark]string{cell.Point: "point", cell.Comma: "comma"}[mark])
	n := notation{mark: mark, plain: mark, plainOnly: r.sampled && !shown}
	if r.sheet.Typed {
		n.plain = cell.Point
	}
	return n, err
}

// decimalMark also reports whether anything showed the mark, which is otherwise a point.
func (r *reader) decimalMark() (mark cell.Mark, shown bool, err error) {
	if r.opts.Decimal != "" {
		return map[string]cell.Mark{"point": cell.Point, "comma": cell.Comma}[r.opts.Decimal], true, nil
	}
	var all tally
	for _, c := range r.columns {
		if c.kind() == numbers && !c.nameless {
			all.merge(&c.tally)
		}
	}
	mark, winner, loser := cell.Point, all.point, all.comma
	if loser.sure.count > winner.sure.count {
		mark, winner, loser = cell.Comma, loser, winner
	}
	shown = winner.sure.count > loser.sure.count
	semicolons := r.sheet.Separator == sheet.Semicolon
	switch {
	// A few cells, which may be mistyped, must not turn many others into thousands.
	case loser.unsure.count > 3*(winner.sure.count-loser.sure.count) && winner.grouped == 0:
		err = askDecimal(loser.unsure.example)
	case !shown && semicolons && winner.unsure.count > 0:
		err = askDecimal(winner.unsure.example)
	case !shown && semicolons && r.sampled:
		err = errUnsure
	}
	return mark, shown, err
}

func askDecimal(example string) error {
	return option.Choose("decimal", fmt.Sprintf("the sign in %s may mark decimals or group thousands", fault.Quote(example)))
}

// dateOrder settles whether the tallied dates have the day or the month first.
func (r *reader) dateOrder(t *tally) (cell.Order, error) {
	ordered := t.dayFirst.count + t.monthFirst.count + t.eitherOrder.count
	name := r.opts.DateOrder
	switch {
	case name != "":
	case ordered == 0:
		return cell.NoOrder, nil
	case t.dotted == ordered, t.dayFirst.count > 0 && t.monthFirst.count == 0:
		name = "dmy"
	case t.dayFirst.count > 0:
		return 0, option.Choose("date_order", fmt.Sprintf("%s has the day first, but %s the month; correct one of them",
			fault.Quote(t.dayFirst.example), fault.Quote(t.monthFirst.example)))
	case t.monthFirst.count > 0:
		name = "mdy"
	default:
		return 0, option.Choose("date_order", fault.Quote(t.eitherOrder.example)+" may have the day or the month first")
	}
	if r.settle("date_order", name); name == "mdy" {
		return cell.MonthFirst, nil
	}
	return cell.DayFirst, nil
}

func (req request) isMissing(text []byte) bool {
	return cell.IsMissing(text) || len(req.opts.Missing) > 0 && oneOf(string(text), req.opts.Missing)
}

// oneOf reports whether the text is one of the names, in any letter case.
func oneOf(text string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(text, name) })
}
