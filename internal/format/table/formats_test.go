package table_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/xuri/excelize/v2"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type worksheet struct {
	name    string
	rows    [][]any
	formats map[string]string // of ranges, such as "A2:A3"
}

func workbook(t testing.TB, sheets ...worksheet) string {
	t.Helper()
	book := excelize.NewFile()
	for _, s := range sheets {
		_, err := book.NewSheet(s.name)
		must(t, err)
		for i, row := range s.rows {
			must(t, book.SetSheetRow(s.name, fmt.Sprint("A", i+1), &row))
			for j, value := range row {
				if _, isFloat := value.(float64); isFloat { // with all its digits, which excelize would round
					must(t, book.SetCellDefault(s.name, fmt.Sprintf("%c%d", 'A'+j, i+1), fmt.Sprint(value)))
				}
			}
		}
		for cells, code := range s.formats {
			style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &code})
			must(t, err)
			first, last, _ := strings.Cut(cells, ":")
			must(t, book.SetCellStyle(s.name, first, last, style))
		}
	}
	file, err := book.WriteToBuffer()
	must(t, err)
	return file.String()
}

func TestWorkbooks(t *testing.T) {
	heights := worksheet{name: "Heights", formats: map[string]string{"B4:D5": `0.0 "days"`},
		rows: [][]any{{"Saplings"}, {}, {"tree", 1, 2.5, 10}, {"ash", 74.5, 1078.25, -81}, {"elm", "72", nil, 85}}}
	rain := worksheet{name: "Rain", formats: map[string]string{"A2:A3": "mmm-yy"}, rows: [][]any{{"month", "mm"}, {45292, 0.3333333333333333}, {45323, 2}}}
	clock := worksheet{name: "A", formats: map[string]string{"B1:D1": "[h]:mm", "A2:A2": "dd/mm/yyyy"}, rows: [][]any{{"day", 1.0 / 3, 2.0 / 3, 1}, {45293, 1.234, "2,5", "3,5"}}}
	notes := worksheet{name: "Notes", rows: [][]any{{"Measured in spring"}}}
	run(t, map[string]example{
		"one with numbers": {file: workbook(t, notes, heights), want: trees, warned: "Saplings"},
		"several":          {file: workbook(t, heights, rain), refused: "give sheet=Heights or sheet=Rain"},
		"unknown":          {file: workbook(t, rain), query: "sheet=Ran", refused: `did you mean "Rain"?`},
		"dates": {file: workbook(t, heights, rain), query: "sheet=rain",
			want: "{kind:series,time:[2024-01-01,2024-02-01],period:12,values:[[0.3333333333333333,2]],ids:[mm]}"},
		"times, and numbers as text": {file: workbook(t, clock), want: "{kind:curves,grid:[8,16,24],values:[[1.234,2.5,3.5]],ids:[2024-01-02]}"},
		"cut short":                  {file: workbook(t, rain)[:2000], refused: "damaged"},
		"another archive":            {file: archive(t, "data.csv", 10), refused: "not an xlsx workbook"},
	})
}

func TestFormulasThatWereNeverComputedAreNamed(t *testing.T) {
	book, err := excelize.OpenReader(strings.NewReader(workbook(t, worksheet{name: "A", rows: [][]any{{"id", 1, 2, 3}, {"a", 4, nil, 6}}})))
	must(t, err)
	must(t, book.SetCellFormula("A", "C2", "B2+1"))
	must(t, book.SetCalcProps(&excelize.CalcPropsOptions{FullCalcOnLoad: new(true)}))
	file, err := book.WriteToBuffer()
	must(t, err)
	example{want: "{kind:curves,grid:[1,2,3],values:[[4,null,6]],ids:[a]}", warned: "stale_formulas"}.check(t, file.String())
}

// archive returns a zip file of one part, full of spaces.
func archive(t testing.TB, name string, size int) string {
	t.Helper()
	var file bytes.Buffer
	packer := zip.NewWriter(&file)
	part, err := packer.Create(name)
	must(t, err)
	_, err = part.Write(bytes.Repeat([]byte(" "), size))
	must(t, err)
	must(t, packer.Close())
	return file.String()
}

func parquetFile[Row any](t testing.TB, rows []Row, options ...parquet.WriterOption) string {
	t.Helper()
	var file bytes.Buffer
	must(t, parquet.Write(&file, rows, options...))
	return file.String()
}

type sale struct {
	ID    string   `parquet:"unique_id"`
	Day   int32    `parquet:"ds,date"`
	Value *float32 `parquet:"y,optional"`
}

var sales = []sale{{"b, c", 20094, new(float32(3.5))}, {"b, c", 20095, nil}, {"a", 20095, new(float32(1.125))}}

func TestParquet(t *testing.T) {
	type reading struct {
		Price int64     `parquet:"price,decimal(2:10)"`
		At    time.Time `parquet:"__index_level_0__,timestamp(microsecond)"`
	}
	type instant struct {
		Y  float64   `parquet:"y"`
		At time.Time `parquet:"at,timestamp(microsecond)"`
	}
	type julian struct {
		Y  float64          `parquet:"y"`
		At deprecated.Int96 `parquet:"at"`
	}
	type nested struct {
		Values []float64 `parquet:"values"`
	}
	const want = "{kind:series,time:[2025-01-06,2025-01-07],period:7,values:[[3.5,null],[null,1.125]],ids:[b, c,a]}"
	midnight := time.Date(2025, 6, 1, 22, 0, 0, 0, time.UTC)
	pandas := parquet.KeyValueMetadata("pandas",
		`{"index_columns": ["__index_level_0__"], "columns": [{"field_name": "__index_level_0__", "metadata": {"timezone": "Europe/Paris"}}]}`)
	const schema = "/////8AAAAAQAAAAAAAKAAwABgAFAAgACgAAAAABBAAMAAAACAAIAAAABAAIAAAABAAAAAIAAABgAAAABAAAALj///8AAAEKEAAAABwAAAAEAAAAAAAAAAIAAABhdAAACAAM" +
		"AAYACAAIAAAAAAACAAQAAAAMAAAARXVyb3BlL1BhcmlzAAAAABAAFAAIAAYABwAMAAAAEAAQAAAAAAABAxAAAAAYAAAABAAAAAAAAAABAAAAeQAGAAgABgAGAAAAAAACAAAAAAA=" // pyarrow's, in Europe/Paris
	arrow := parquet.KeyValueMetadata("ARROW:schema", schema)
	instants, julians := []instant{{1, midnight}, {2, midnight.Add(12 * time.Hour)}}, []julian{{1, [3]uint32{2: 2460829}}}
	run(t, map[string]example{
		"from Arrow":       {file: parquetFile(t, instants, arrow), query: "cut=day", want: "{kind:curves,grid:[0,12],values:[[1,2]],ids:[2025-06-02]}"},
		"a damaged schema": {file: parquetFile(t, instants, parquet.KeyValueMetadata("ARROW:schema", schema[:80])), refused: "damaged"},
		"INT96":            {file: parquetFile(t, julians), query: "layout=series", want: "{kind:series,time:[2025-06-02],values:[[1]],ids:[y]}"},
		"INT96 in a zone":  {file: parquetFile(t, julians, arrow), query: "layout=series", want: "{kind:series,time:[2025-06-02T02:00:00+02:00],values:[[1]],ids:[y]}"},

		"plain":  {file: parquetFile(t, sales, parquet.MaxRowsPerRowGroup(2)), want: want},
		"snappy": {file: parquetFile(t, sales, parquet.Compression(&parquet.Snappy), parquet.DataPageVersion(1)), want: want},
		"gzip":   {file: parquetFile(t, sales, parquet.Compression(&parquet.Gzip)), want: want},
		"zstd":   {file: parquetFile(t, sales, parquet.Compression(&parquet.Zstd)), want: want},
		"brotli": {file: parquetFile(t, sales, parquet.Compression(&parquet.Brotli)), want: want},
		"lz4":    {file: parquetFile(t, sales, parquet.Compression(&parquet.Lz4Raw)), want: want},
		"from pandas": {file: parquetFile(t, []reading{{-1234, midnight}, {5, midnight.Add(12 * time.Hour)}}, pandas), query: "cut=day",
			want: "{kind:curves,grid:[0,12],values:[[-12.34,0.05]],ids:[2025-06-02]}"},
		"lists":     {file: parquetFile(t, []nested{{[]float64{1, 2}}}), refused: `column "values" holds lists`},
		"cut short": {file: parquetFile(t, sales)[:200], refused: "damaged"},
	})
}

func npyFile(kind, fortran, shape string, order binary.ByteOrder, values any) string {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n", kind, fortran, shape)
	file, _ := binary.Append([]byte("\x93NUMPY\x01\x00"+string(rune(len(header)))+"\x00"+header), order, values)
	return string(file)
}

func TestNpy(t *testing.T) {
	little, six := binary.LittleEndian, []int16{1, 2, 3, 4, 5, -6}
	run(t, map[string]example{
		"one series": {file: npyFile(">f4", "False", "2,", binary.BigEndian, []float32{1.5, 2}), query: "period=2", want: "{kind:series,period:2,values:[[1.5,2]]}"},
		"half":       {file: npyFile("<f2", "False", "3,", little, []uint16{0x3e00, 0xc000, 0x7e00}), want: "{kind:series,values:[[1.5,-2,null]]}"},
		"by column":  {file: npyFile("<i2", "True", "2, 3", little, six), query: "missing=3", want: "{kind:curves,grid:[1,2,3],values:[[1,null,5],[2,4,-6]]}"},
		"transposed": {file: npyFile("<i2", "False", "3, 2", little, six), query: "layout=transposed", want: "{kind:curves,grid:[1,2,3],values:[[1,3,5],[2,4,-6]]}"},
		"surfaces": {file: npyFile("|u1", "True", "2, 2, 3", little, []uint8{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}),
			want: "{kind:surfaces,axes:[[1,2],[1,2,3]],values:[[0,4,8,2,6,10],[1,5,9,3,7,11]]}"},
		"long": {file: npyFile("<i2", "False", "2, 3", little, six), query: "layout=long&id=1&time=2",
			want: "{kind:sparse_curves,curves:[{id:1,t:[2],y:[3]},{id:4,t:[5],y:[-6]}]}"},
		"infinite":  {file: npyFile("<f2", "False", "1,", little, []uint16{0x7c00}), refused: "infinite"},
		"objects":   {file: npyFile("|O", "False", "6,", little, six), refused: "does not hold real numbers"},
		"cut short": {file: npyFile("<i2", "False", "1000, 1000", little, six), refused: "damaged"},
		"a scalar":  {file: npyFile("<i2", "False", "", little, six[:1]), refused: "0 dimensions"},
	})
}

func TestWorksheetOfCellsFarApartIsRefused(t *testing.T) {
	book := excelize.NewFile()
	rows, err := book.NewStreamWriter("Sheet1")
	must(t, err)
	for row := range 1000 {
		must(t, rows.SetRow(fmt.Sprint("XFD", row+1), []any{1}))
	}
	must(t, rows.Flush())
	file, err := book.WriteToBuffer()
	must(t, err)
	example{refused: "nearly all empty"}.check(t, file.String())
}

// understated returns a Parquet file whose one page unpacks to 128 MB, though its header says 8 kB.
func understated(t testing.TB) string {
	t.Helper()
	noise := make([]byte, 4000)
	_, err := rand.NewChaCha8([32]byte{}).Read(noise)
	must(t, err)
	file := []byte(parquetFile(t, []struct{ Text string }{{string(noise) + strings.Repeat(" ", 4000)}}, parquet.Compression(&parquet.Zstd)))
	const zstdSignature, repeatZero = "\x28\xb5\x2f\xfd", "\x02\x00\x10\x00" // a block of 128 kB
	copy(file[bytes.Index(file, []byte(zstdSignature)):], zstdSignature+"\x00\x58"+strings.Repeat(repeatZero, 990))
	return string(file)
}

func TestBombsAreRefusedBeforeTheyCostMemory(t *testing.T) {
	type zero struct {
		Value int32 `parquet:"value,dict"`
	}
	for name, c := range map[string]struct {
		file    string
		limit   int64
		refused string
	}{
		"workbook past the limit":  {archive(t, "xl/worksheets/sheet1.xml", 1<<21), 1 << 20, "unpacks to more than the limit"},
		"workbook under the limit": {archive(t, "xl/sharedStrings.xml", 17<<20), 1 << 30, "far more than one table needs"},
		"rows of one value":        {parquetFile(t, make([]zero, 200_000)), 1 << 20, "unpacks to more than the limit"},
		"cells far apart":          {workbook(t, worksheet{name: "A", rows: slices.Repeat([][]any{append(make([]any, 4000), 1)}, 5)}), 1 << 17, "unpacks to more than the limit"},
		"page that lies":           {understated(t), 1 << 30, "larger than it says"},
		"array that lies":          {npyFile("<f8", "False", "99999999999, 99999999999", binary.LittleEndian, []float64{}), 1 << 30, "the limit is"},
	} {
		src := sourceOf(strings.NewReader(c.file))
		src.Limit = c.limit
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := readSource(t, src, "")
		runtime.ReadMemStats(&after)
		if spent := after.TotalAlloc - before.TotalAlloc; err == nil || !strings.Contains(err.Error(), c.refused) || spent > 16<<20 {
			t.Errorf("%s: error = %v after %d bytes, want %q", name, err, spent, c.refused)
		}
	}
}

func TestTheClaimOnMemoryCoversIDsAndTimes(t *testing.T) {
	for header, row := range map[string]func(i int) string{
		"time,load":     func(i int) string { return time.Unix(int64(i)*900, 0).UTC().Format(time.DateTime) + ",1" },
		"id,0.5,2,3":    func(i int) string { return fmt.Sprintf("tree %d,1,2,4", i) },
		"id,time,value": func(i int) string { return fmt.Sprintf("tree %d,%d,2", i/2, i%7) },
	} {
		lines := []string{header}
		for i := range 2000 {
			lines = append(lines, row(i))
		}
		src, claimed := sourceOf(strings.NewReader(strings.Join(lines, "\n"))), atomic.Int64{}
		src.Reserve = func(bytes int64) error { claimed.Store(max(claimed.Load(), bytes)); return nil }
		reading, err := readSource(t, src, "")
		must(t, err)
		if held := reading.Dataset.Shape().Bytes(); claimed.Load() < held {
			t.Errorf("%s: claimed %d bytes for a dataset of %d", header, claimed.Load(), held)
		}
	}
}
