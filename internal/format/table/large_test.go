package table_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"
)

// large returns a table of over two megabytes, with one odd row where no sample of it looks.
func large(header, row, odd string) string {
	const rows = 3000
	padding := strings.Repeat(" ", 700)
	var file strings.Builder
	file.WriteString(header + "\r\n")
	for i := range rows {
		form := row
		if i == 600 {
			form = odd
		}
		day := time.Date(2025, 1, 1+i, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		file.WriteString(strings.NewReplacer("#", fmt.Sprint(i), "DAY", day).Replace(form) + padding + "\r\n")
	}
	return file.String()
}

func TestOneOddRowInALargeFileIsSeen(t *testing.T) {
	for name, c := range map[string]struct{ header, row, odd, refused string }{
		"thousands or decimals": {"id\t1\t2\t3", "c#\t1\t2\t3", "c#\t1,250\t2\t3", "#/query/decimal"},
		"between semicolons":    {"id;1;2;3", "c#;1;2;3", "c#;1.250;2;3", "#/query/decimal"},
		"another mark":          {"id;1;2;3", "c#;1,5;2;3", "c#;1.5;2;3", `row 602, column "1" holds "1.5"`},
		"a cell too many":       {"id,1,2,3", "c#,1,2,3", "c#,1,2,3,5", "#/query/header: column 5"},
		"an empty column":       {"id,1,,2,3", "c#,1,,2,3", "c#,1,5,2,3", "#/query/header: column 3"},
		"day or month":          {"date,y", "DAY,1", "05/06/2026,1", "#/query/date_order"},
		"a second value":        {"id,t,hip,knee", "c#,0,1,", "c#,0,1,2", "#/query/value"},
		"not a counter":         {",0,5,10", "#,1,2,3", "9999,1,2,3", "#/query/layout"},
	} {
		t.Run(name, func(t *testing.T) { example{refused: c.refused}.check(t, large(c.header, c.row, c.odd)) })
	}
}

func TestLateDecimalCommaSettlesTheMark(t *testing.T) {
	d := mustRead(t, large("id\t1\t2\t3", "c#\t1\t2\t3", "c#\t1,5\t2\t3"), "").Dataset
	if got := d.Values.At(600, 0); got != 1.5 {
		t.Errorf("value = %v, want 1.5", got)
	}
}

func TestRowsStayWholeAcrossBlocks(t *testing.T) {
	note := "\"c#" + strings.Repeat("\r\n,\"\"x\"\"", 200) + "\",#,2,3\r\n,,,"
	d := mustRead(t, large("id,1,2,3", note, note), "").Dataset
	if !slices.Equal(d.Values.Col(0), counting(0, 3000)) || d.IDs[2999] != "c2999"+strings.Repeat("\r\n,\"x\"", 200) {
		t.Errorf("%d rows, the last called %q", d.Rows(), d.IDs[d.Rows()-1])
	}
}

func TestReadingsInAnyOrderGiveTheSameCurves(t *testing.T) {
	text := string(readingsText(3, 300))
	want := mustRead(t, text, "cut=day").Dataset
	lines := strings.Split(strings.TrimSpace(text), "\n")
	// Sorting by value keeps no order of time or id, but for the first row of each meter.
	rest := slices.DeleteFunc(slices.Clone(lines[1:]), func(line string) bool { return strings.Contains(line, "2022-01-01 00:00") })
	slices.SortFunc(rest, func(a, b string) int { return strings.Compare(a[25:], b[25:]) })
	got := mustRead(t, strings.Join(append([]string{lines[0], lines[1], lines[1+14400], lines[1+28800]}, rest...), "\n"), "cut=day").Dataset
	if !slices.Equal(got.IDs, want.IDs) || !slices.Equal(got.Values.Data, want.Values.Data) || got.Rows() != 900 {
		t.Errorf("%d curves that differ from the %d of the sorted file", got.Rows(), want.Rows())
	}
}

var (
	oddCells  = []string{"-12.3456", "7", "0.25", "NA", "1e-3", "-0.5", "100000.125", "0.30000000000000004", "3", "007", "+2.5"}
	oddValues = []float64{-12.3456, 7, 0.25, math.NaN(), 1e-3, -0.5, 100000.125, 0.30000000000000004, 3, 7, 2.5}
)

func TestOneLongColumnReadsAlikeInEveryDialect(t *testing.T) {
	cells, values := append(slices.Clone(oddCells), "", " 4 "), append(slices.Clone(oddValues), math.NaN(), 4)
	text, want := []byte("t,y\n"), []float64{}
	for i := range 40_000 {
		k := i / (1 + i/999%7) % len(cells)
		text, want = fmt.Appendf(text, "%d,%s\n", i, cells[k]), append(want, values[k])
	}
	for _, changes := range [][]string{{}, {",", ", "}, {",", "\t", "\n", "\r\n"}, {",", ";", ".", ","}, {"\n", ",z\n"}} {
		if got := mustRead(t, strings.NewReplacer(changes...).Replace(string(text)), "layout=series").Dataset; !floats.Same(got.Values.Data, want) {
			t.Errorf("with the changes %q, the values differ", changes)
		}
	}
}

// The values of one batch of blocks are placed while the next is read.
func TestTheEarlierOfTwoFaultsIsNamed(t *testing.T) {
	lines := strings.Split(string(readingsText(1, 3000)), "\n")
	lines[120_000] = lines[120_000][:25] + "x"
	example{query: "cut=day", refused: `row 120001, column "kwh" holds "x"`}.check(t, strings.Join(lines, "\n"))
	lines[100] = lines[99] + "1"
	example{query: "cut=day", refused: "row 101 ("}.check(t, strings.Join(lines, "\n"))
}

func TestLongRowsReadAlikeInEveryDialect(t *testing.T) {
	cells, values := oddCells, oddValues
	text, want := string(wideText(0, 100)), []float64{}
	for i := range 30 {
		text += fmt.Sprintf("\ncurve%d", i)
		for j := range 100 {
			k := (i + j/(1+i%7)) % len(cells)
			text, want = text+","+cells[k], append(want, values[k])
		}
	}
	for _, changes := range [][]string{{}, {",", ", "}, {",", "\t", "\n", "\r\n"}, {",", " ", "\n", " \n"}, {",", "   "}, {",", ";", ".", ","}} {
		if got := mustRead(t, strings.NewReplacer(changes...).Replace(text), "").Dataset; !floats.Same(got.Values.Data, want) {
			t.Errorf("with the changes %q, the values are %v", changes, got.Values.Data)
		}
	}
}
