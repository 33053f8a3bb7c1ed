package table_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const trees = "{kind:curves,grid:[1,2.5,10],values:[[74.5,1078.25,-81],[72,null,85]],ids:[ash,elm]}"

func TestOneTableAsPeopleSaveIt(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String("tree\t1\t2.5\t10\r\nash\t74.5\t1078.25\t-81\r\nelm\t72\t\t85\r\n")
	examples := map[string]example{
		"plain":             {file: "tree,1,2.5,10 / ash,74.5,1078.25,-81 / elm,72,,85"},
		"UTF-16":            {file: utf16},
		"BOM":               {file: "\ufeffid,1,2.5,10 / ash,74.5,1078.25,-81 / elm,72,NA,85 / "},
		"CR":                {file: "tree,1,2.5,10\rash,74.5,1078.25,-81\relm,72,,85\r"},
		"mixed line ends":   {file: "tree,1,2.5,10\r\r\nash,74.5,1078.25,-81\relm,72,,85\n"},
		"semicolons":        {file: "tree;1;2,5;10 / ash;74,5;1.078,25;\u221281 / elm;72;#N/A;85"},
		"pipes":             {file: "tree|1|2,5|10 / ash|74,5|1 078,25|-81 / elm|72|?|85"},
		"spaces":            {file: "  tree 1   2.5 10  /   ash  74.5 1'078.25 -81 / elm 72 . 85   "},
		"spaces and commas": {file: "tree a1 a2.5 a10 / ash 74,5 1078,25 -81 / elm 72,0 NA 85"},
		"quoted":            {file: `"tree", "1", "2.5", "10" / " ash ", "74.5", "1,078.25", "-81" / "elm", "72", "", "85" / "","","",""`},
		"exponents":         {file: "tree,1e0,2.5,1E+1 / ash,7.45E+01,+1078.25,-81. / elm,72.0,nan,85"},
		"empty margins":     {file: ",,,,, / ,tree,1,,2.5,10, /  / ,ash,74.5,,1078.25,-81, /    / ,elm,72,,,85, / ,,,,,"},
		"columns reversed":  {file: "10,2.5,1,id / -81,1078.25,74.5,ash / 85,,72,elm"},
		"full-width header": {file: "tree,\uff11,2.5,10 / ash,74.5,1078.25,-81 / elm,72,,85"},
		"R write.csv":       {file: `"","X1","X2.5","X10" / "ash",74.5,1078.25,-81 / "elm",72,NA,85`},
		"R write.table":     {file: `"1" "2.5" "10" / "ash" 74.5 1078.25 -81 / "elm" 72 NA 85`},
		"pandas twice":      {file: "Unnamed: 0,id,1,2.5,10 / 0,ash,74.5,1078.25,-81 / 1,elm,72,,85"},
		"markdown":          {file: "|tree|1|2.5|10| / |---|---|---|---| / |ash|74.5|1078.25|-81| / |elm|72||85|", warned: "unit_rows"},
		"title":             {file: "sep=, / Heights, 2025 /  / tree,1,2.5,10 / ash,74.5,1078.25,-81 / elm,72,,85", warned: `row 2 ("Heights 2025")`},
		"units":             {file: "tree,1,2.5,10 / ,cm,-,cm / ash,74.5,1078.25,-81 / elm,72,,85", warned: "unit_rows: left out 1 row"},
		"total and notes":   {file: "tree,1,2.5,10 / ash,74.5,1078.25,-81 / elm,72,,85 / Total:,1,2,3 / Source: us", warned: `row 4 ("Total: 1 2"), row 5`},
		"short row":         {file: "tree,1,10,2.5 / ash,74.5,-81,1078.25 / elm,72,85", warned: "short_rows: row 3"},
		"declared missing":  {file: "tree,1,2.5,10 / ash,74.5,1078.25,-81 / elm,72,-999.0,85", query: "missing=x,-999"},
		"declared text":     {file: "tree,1,2.5,10 / ash,74.5,1078.25,-81 / elm,72,Lost,85", query: "missing=lost"},
		"given header":      {file: "a,b,c,d / tree,1,2.5,10 / ash,74.5,1078.25,-81 / elm,72,,85", query: "header=2&separator=comma", warned: "title_rows"},
	}
	for name, e := range examples {
		e.want = trees
		examples[name] = e
	}
	run(t, examples)
}

func TestDoubtsAreAsked(t *testing.T) {
	run(t, map[string]example{
		"comma or thousands":  {file: "id;1;2;3 / a;1,250;2,500;980", refused: `#/query/decimal: the sign in "1,250" may mark decimals or group thousands: give decimal=point or decimal=comma`},
		"point or thousands":  {file: "id;1;2;3 / a;1.250;2.500;980", refused: "#/query/decimal"},
		"one typed comma":     {file: "id\t1\t2\t3 / a\t1.250\t2.500\t3.125 / b\t1.750\t2,5\t3.375", refused: "#/query/decimal"},
		"thousands in a grid": {file: "id\t500\t1,000\t1,500 / a\t1\t2\t3", refused: "#/query/decimal"},
		"both marks":          {file: "id;1;2;3 / a;1,5;2,5;3.5", refused: `#/query/decimal: row 2, column "3" holds "3.5"`},
		"split by a comma":    {file: "date,kwh / 2025-01-01,12,5 / 2025-01-02,13,25", refused: "#/query/header: every row has one cell more"},
		"split in one row":    {file: "date,kwh / 2025-01-01,12 / 2025-01-02,13,25", refused: "#/query/header: column 3 holds values"},
		"numbers only":        {file: "1.5,2.5,4 / 2,3,5", refused: "give header=1 or header=none"},
		"dated, no header":    {file: "2025-01-01,4 / 2025-01-02,5", refused: "give header=1 or header=none"},
		"numbered ids":        {file: "boy01,70,80,90 / boy02,71,82,93", refused: "give header=1 or header=none"},
		"named, no header":    {file: "ash,74.5,78,90 / elm,72,76,85 / oak,76,80,92", refused: "give header=1 or header=none"},
		"stray text":          {file: "id,1,2,3 /  / a,1,<0.1,3", query: "missing=x", refused: `#/query/missing: row 3, column "2" holds "<0.1", which is not a number; correct it, or if it stands for a missing value: give missing=x,<0.1`},
		"in brackets":         {file: "id,1,2,3 / a,1,(2.5),3", refused: "write it as -2.5,"},
		"minus last":          {file: "id,1,2,3 / a,1,2.5-,3", refused: "write it as -2.5,"},
		"spreadsheet error":   {file: "id,1,2,3 / a,1,#DIV/0!,3", refused: "(in a URL, # is written %23): give missing=#DIV/0!"},
		"no ids":              {file: "id,1,2,3 / ,1,2,3 / ,4,5,6", refused: `row 2 has nothing in column "id"`},
		"text after quotes":   {file: `id,1,2,3 / a,1,"2" 5,3`, refused: `holds "\"2\" 5"`},
		"infinity":            {file: "id,1,2,3 / a,1,Inf,3", refused: `holds "Inf"`},
		"overflow":            {file: "id,1,2,3 / a,1,1e999,3", refused: `holds "1e999"`},
		"day or month":        {file: "date,y / 01/03/2025,1 / 01/04/2025,2", refused: "give date_order=dmy or date_order=mdy"},
		"day and month":       {file: "date,y / 13/03/2025,1 / 03/14/2025,2", refused: `"13/03/2025" has the day first, but "03/14/2025" the month`},
		"wrong order":         {file: "date,y / 13/03/2025,1", query: "date_order=mdy", refused: "not a date in date_order=mdy"},
		"letter case":         {file: "id,t,y / p1,0,1 / P1,1,2", refused: "give case=merge or case=keep"},
		"letter width":        {file: "id,t,y / a,0,1 / \uff41,1,2", refused: "#/query/case"},
		"serial dates":        {file: "date,y / 45000,1 / 45001,2", refused: `column "date" holds numbers, which are never taken for dates`},
		"ids as above":        {file: "id,t,y / a,0,1 / ,1,2", refused: "#/query/id: row 3 has nothing"},
		"either way up":       {file: "age,1990,1991,1992 / 0,5,6,7 / 1,2,3,4", refused: "give layout=wide, layout=transposed or layout=series"},
		"numbered columns":    {file: `"",V1,V2,V3 / "1",5,6,7 / "2",2,3,4`, refused: "#/query/layout"},
		"no rule":             {file: "a,b / 1,2", refused: "#/query/layout"},
	})
}

func TestWhatIsNoTableIsRefused(t *testing.T) {
	run(t, map[string]example{
		"empty":        {file: " \n,,\n", query: "separator=comma", refused: "the file is empty"},
		"header only":  {file: "date,y", refused: "no row of numbers"},
		"JSON":         {file: ` {"kind": "curves"}`, refused: "application/json"},
		"gzip":         {file: "\x1f\x8b\x08", refused: "Content-Encoding"},
		"xls":          {file: "\xd0\xcf\x11\xe0\xa1\xb1", refused: "save it as xlsx"},
		"Latin-1":      {file: "id,1,2,3 / Malm\xf6,1,2,3", refused: "row 2 is not valid text"},
		"NUL":          {file: "i\x00d\x00", refused: "charset"},
		"open quote":   {file: `id,1,2,3 / "a,1,2,3 / b,1,2,3`, refused: "row 2 opens a quote"},
		"hidden rows":  {file: `id,1,2,3 / "a,1,2,3 / "b,1,2,3`, refused: "row 2 opens a quote"},
		"too wide":     {file: "a" + strings.Repeat(",", 1<<18) + "b", refused: "more than 262144 cells"},
		"too long":     {file: "date,y / 2025-01-01T00:00:00,1 / 2025-01-01T00:00:01,1 / 2125-01-01T00:00:00,1", query: "absent=keep", refused: "the limit is"},
		"a stray inch": {file: `id,1,2,3 / 5" pot,1,2,3 / 6" pot,4,5,6`, want: `{kind:curves,grid:[1,2,3],values:[[1,2,3],[4,5,6]],ids:[5\ pot,6\ pot]}`},
	})
}

func TestCharsetIsTakenFromContentType(t *testing.T) {
	src := sourceOf(strings.NewReader("id,1,2,3\nMalm\xf6,1,2,3"))
	src.ContentType = "text/csv; charset=Windows-1252"
	if reading, err := readSource(t, src, ""); err != nil || reading.Dataset.IDs[0] != "Malmö" {
		t.Errorf("reading = %v, %v", reading, err)
	}
	src = sourceOf(strings.NewReader("id,1,2,3"))
	src.ContentType = "text/csv; charset=klingon"
	if _, err := readSource(t, src, ""); err == nil || !strings.Contains(err.Error(), "unknown charset") {
		t.Errorf("error = %v", err)
	}
}
