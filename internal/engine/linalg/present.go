package linalg

// Present holds, for each column, three sums over the values that are not missing.
type Present struct{ Count, Sum, Squares []float64 }

// PresentIn divides memory into the three sums, of a third of it each.
func PresentIn(memory []float64) Present {
	n := len(memory) / 3
	return Present{memory[:n], memory[n : 2*n], memory[2*n:]}
}

// AddAll adds every row of a view such as [Present.Add] takes.
func (p Present) AddAll(x View) {
	rows := [streams]uint16{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}
	for lo := 0; lo < x.rows; lo += streams {
		some := x.Rows(lo, min(lo+streams, x.rows))
		p.Add(&some, rows[:some.rows])
	}
}

// Add adds the listed rows, which ascend, of a view that is centred, but neither scaled nor transposed.
func (p Present) Add(x *View, rows []uint16) {
	if len(rows) > 0 {
		_, _, _, _, _ = x.row(int(rows[len(rows)-1])), x.center[x.cols-1], p.Count[x.cols-1], p.Sum[x.cols-1], p.Squares[x.cols-1]
		addPresent(&p, x, rows)
	}
}
