package sheet

import (
	"bufio"
	"encoding/csv"
	"slices"
	"strings"
	"testing"
)

// Whatever encoding/csv reads, a sheet reads alike, but for padding and empty rows.
func FuzzCells(f *testing.F) {
	f.Add("a,\"b,\"\"c\"\"\nd\",\n\n,,\n 1.5 ,a long cell\twith a tab,\"\"\n")
	f.Fuzz(func(t *testing.T, text string) {
		s, err := FromText(t.Context(), bufio.NewReader(strings.NewReader("x\n"+text)), "", Comma)
		if err != nil {
			return
		}
		defer s.Close()
		rows, err := s.Rows(Span{1, s.Len()})
		if err != nil || len(rows) != s.Len()-1 {
			t.Fatalf("%d rows of %d: %v", len(rows), s.Len()-1, err)
		}
		peer := csv.NewReader(strings.NewReader(text))
		peer.FieldsPerRecord = -1
		want, err := peer.ReadAll()
		if err != nil || strings.Contains(text, "\r") {
			return
		}
		var got [][]string
		for _, row := range rows {
			got = append(got, row.Cells)
		}
		for _, row := range want {
			for j := range row {
				row[j] = strings.TrimSpace(row[j])
			}
		}
		empty := func(row []string) bool { return strings.Trim(strings.Join(row, ""), "\" \t\u00a0,") == "" }
		if !slices.EqualFunc(slices.DeleteFunc(got, empty), slices.DeleteFunc(want, empty), slices.Equal) {
			t.Errorf("rows = %q, want %q", got, want)
		}
	})
}
