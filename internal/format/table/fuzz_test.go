package table_test

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/table"
)

// readAnything checks that a file gives a dataset without infinities, or a fault that a user can act on.
func readAnything(t *testing.T, file, query string) {
	options, _ := url.ParseQuery(query)
	reading, err := table.Read(t.Context(), table.Source{Body: strings.NewReader(file), Size: int64(len(file)), Limit: 1 << 20, MaxCells: 1 << 14}, options)
	if err != nil {
		problem := fault.Explain(err)
		if problem == nil || problem.Errors[0].Pointer != "#" && !strings.HasPrefix(problem.Errors[0].Pointer, "#/query/") {
			t.Fatalf("error = %v, which points neither at the file nor at an option", err)
		}
		return
	}
	d := reading.Dataset
	if slices.ContainsFunc(slices.Concat(d.Grid, d.Values.Data, d.Points.T, d.Points.Y, d.Time.Numbers), func(v float64) bool { return math.IsInf(v, 0) }) {
		t.Fatalf("%q with %q gives an infinity", file, query)
	}
	d.Shape()
}

var fuzzedQueries = []string{
	"", "layout=wide", "layout=transposed", "layout=long", "layout=series", "layout=series&absent=drop", "layout=series&absent=keep&zone=Europe/Paris",
	"cut=day", "cut=day&zone=Europe/Paris&stamp=end&absent=keep", "cut=week&absent=drop&labels=id", "cut=year&stamp=end&absent=keep",
	"cut=day&time=date,k&zone=America/Sao_Paulo", "time=date,k", "header=none&layout=wide", "header=none&layout=series&time=1&date_order=mdy",
	"id=id,date&labels=k&case=merge&missing=1", "value=y&separator=space&decimal=comma", "layout=series&id=id&labels=k",
}

func FuzzText(f *testing.F) {
	for _, file := range []string{
		"Title\n\nid;age1;age2,5;age10\n;cm;cm;cm\n\"a\";1,5;NA;1.000,25\nTotal;1;2;3\n",
		"date,00:00,08:00,16:00\r\n14/03/2025,1,2,3\r\n12/03/2025,4,5,6\r\n",
		"id,t,y\na,0,1\na,0.5,2\nb,1e3,3\n",
		"id,t,y\na,2025-10-26T00:00+02:00,1\na,2025-10-26T12:00+01:00,2\na,2025-10-27T00:00+01:00,3\n",
		"id,date,k,y\na,2018-11-04,1,1\na,2018-11-04,2,2\nb,2018-11-05,1,3\n",
		"date y\n2024-01 1\n2024-07 2\n2025-01 3\n",
		"Year\tJan\tFeb\tMar\n2021\t1\t2\t3\n",
		"\"\",X.1,X00.30,jan01\n1,2,3,4\n",
		"y\n1,5\n\n2\n",
	} {
		for query := range fuzzedQueries {
			f.Add(file, uint8(query))
		}
	}
	f.Fuzz(func(t *testing.T, file string, query uint8) {
		readAnything(t, file, fuzzedQueries[int(query)%len(fuzzedQueries)])
	})
}

func FuzzBinary(f *testing.F) {
	f.Add(npyFile("<i2", "True", "1, 2, 3", binary.LittleEndian, []int16{1, 2, 3, 4, 5, 6}), "")
	f.Add(npyFile("<f4", "False", "2, 3", binary.LittleEndian, []float32{1, 2, 3, 4, 5, 6}), "layout=long&id=1&time=2")
	f.Add(npyFile("<f4", "False", "1,", binary.LittleEndian, []float32{1}), "layout=wide")
	f.Add(parquetFile(f, sales), "")
	f.Add(workbook(f, worksheet{name: "A", rows: [][]any{{"y"}, {1}}}), "")
	f.Fuzz(readAnything)
}

// Bytes changed at random seldom make a table, so this target builds one of cells that mean something.
func FuzzTable(f *testing.F) {
	headers := [][]string{
		{"id", "date", "k", "y"}, {"date", "time", "y"}, {"t", "y"}, {"", "y"}, {"y"}, {"id", "t", "y"}, {"date", "0:00", "8:00", "16:00"},
		{"", "1", "2", "1e308"}, {"k", "Jan", "Jul", "Dec"}, {"id", "2025-03-30T00:00Z", "2025-03-30 12:00", "3/4/25"}, {"id", "feb28", "feb29", "mar01"},
	}
	kinds := [][]string{
		{"0", "1", "2", "3", "", "-1e308", "1e308", "5e-324", "1,234", "2024", "2025", "48"},
		{"a", "b", "A", "", "Total", "NA", "Jan", "'=x"},
		{"2018-11-03", "2018-11-04", "2018-11-05", "2024-02-29", "2024-03-01", "2024-09-01", "0001-01-01", "4000-12-31", "20181104"},
		{"2025-10-26 00:00", "2025-10-26 02:00", "2025-10-26 12:00", "2025-10-26 24:00", "2025-10-27 12:00", "2025-03-30 02:00", "0001-01-01 12:00"},
		{"2025-10-26T00:00+02", "2025-10-26T02:00+02", "2025-10-26T02:00+01", "2025-10-26T12:00-14", "2025-10-27T00:00+14", "2025-10-26T12:00Z"},
		{"00:00", "12:00", "24:00", "02:00+02", "02:00+01"},
	}
	for seed := range uint64(50) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 0))
		columns := headers[random.IntN(len(headers))]
		lines := make([]string, 2+random.IntN(5))
		for _, name := range columns {
			kind := kinds[map[string]int{"id": 1, "date": 2, "t": 3 + random.IntN(2), "time": 5}[name]]
			if random.IntN(5) == 0 {
				kind = kinds[random.IntN(len(kinds))]
			}
			lines[0] += name + ";"
			for i := range lines[1:] {
				lines[1+i] += kind[random.IntN(1+random.IntN(len(kind)))] + ";"
			}
		}
		for _, query := range fuzzedQueries {
			readAnything(t, strings.Join(lines, "\n"), query)
		}
	})
}
