package sheet

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/loeve-fda/loeve/internal/fault"
)

// rowsOf reads a workbook of one worksheet with the given XML. Style 1 is a date, and 2 a time of day.
func rowsOf(t *testing.T, properties, data string) (string, error) {
	t.Helper()
	var file bytes.Buffer
	packer := zip.NewWriter(&file)
	for name, content := range map[string]string{
		"xl/workbook.xml": `<?xml version="1.0" encoding="us-ascii"?><workbook xmlns:r="r">` + properties + `<sheets><sheet name="A" sheetId="7" r:id="one"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="one" Target="/xl\Data.xml"/>` +
			`<Relationship Type="a/styles" Target="s.xml"/><Relationship Type="a/sharedStrings" Target="../t.xml"/></Relationships>`,
		"xl/s.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[h]:mm"/></numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>` +
			`<cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs></styleSheet>`,
		"t.xml":       `<sst><si/><si><r><rPr><b/></rPr><t xml:space="preserve">a </t></r><r><t>&amp; b</t></r><rPh><t>no</t></rPh></si><si><t>45292</t></si></sst>`,
		"xl/data.xml": "\ufeff<?xml version=\"1.0\"?>\n<worksheet>" + data + "</worksheet>",
	} {
		part, _ := packer.CreateHeader(&zip.FileHeader{Name: name})
		_, _ = part.Write([]byte(content))
	}
	if err := packer.Close(); err != nil {
		t.Fatal(err)
	}
	s, err := FromWorkbook(t.Context(), &file, "", Limits{Unpacked: 1 << 26, Cells: 1 << 20})
	if err != nil {
		return "", err
	}
	defer s.Close()
	rows, err := s.Rows(Span{0, s.Len()})
	var lines []string
	for _, row := range rows {
		lines = append(lines, fmt.Sprintf("%d: %s", row.Number, strings.Join(row.Cells, "|")))
	}
	return strings.Join(lines, "; "), err
}

func inData(rows string) string { return "<sheetData>" + rows + "</sheetData>" }

var worksheets = map[string]struct{ xml, want string }{
	"no rows":         {"<sheetData/>", ""},
	"gaps":            {inData(`<row r="2"><c r="B2"><v>1</v></c><c r="C2" s="1"/><c r="D2"><v>2</v></c><c r="E2"/></row><row r="3"/><row r="5"><c r="A5"><v>3</v></c></row>`), "2: |1||2; 5: 3"},
	"dollars":         {inData(`<row><c r="$B$1"><v>1</v></c></row>`), "1: |1"},
	"no references":   {inData(`<row><c><v>1</v></c><c/><c><v>2</v></c></row><row><c><v>3</v></c></row>`), "1: 1||2; 2: 3"},
	"prefixes":        {"<x:sheetData>\n <x:row spans='1:2' r = '1'>\n  <x:c vs='1' x:t='s' r='B1' >\n   <x:v>2</x:v>\n  </x:c>\n </x:row>\n</x:sheetData>", "1: |2"},
	"shared strings":  {inData(`<row><c t="s"><v>1</v></c><c t="s"><v>0</v></c><c t="s" s="1"><v>2</v></c></row>`), "1: a & b||45292"},
	"inline strings":  {inData(`<row><c t="inlineStr"><is><t>a,"b"_x0021__x005F_x0021_</t></is></c><c t="inlineStr"><is><t><![CDATA[<c>]]><!-- <v> -->&#233;</t></is></c></row>`), `1: a,"b"!_x0021_|<c>é`},
	"formulas":        {inData(`<row><c><f ref="a>b">A2>1</f><v>2</v></c><c t="e"><f t="shared"/><v>#N/A</v></c><c><f>1</f></c><c t="b"><v>1</v></c></row>`), "1: 2|#N/A||1"},
	"times":           {inData(`<row><c s="1"><v>45292.5</v></c><c s="2"><v>0.25</v></c><c s="1"><v>-1</v></c><c s="9"><v>7</v></c></row>`), "1: 2024-01-01T12:00:00|06:00:00|-1|7"},
	"rows of shapes":  {inData(`<row><c><v>1</v></c></row>`) + "<xdr:row>3</xdr:row><row><c><v>2</v></c></row>", "1: 1"},
	"rows disordered": {inData(`<row r="2"/><row r="1"/>`), "out of order"},
	"cells repeated":  {inData(`<row><c r="A1"/><c r="A1"/></row>`), "out of order"},
	"absent string":   {inData(`<row><c t="s"><v>3</v></c></row>`), "not there"},
	"bad entity":      {inData(`<row><c><v>&one;</v></c></row>`), "damaged"},
	"cut in a row":    {`<sheetData><row><c><v>1</v></c>`, "damaged"},
	"cut after a row": {`<sheetData><row><c><v>1</v></c></row>`, "damaged"},
}

func TestWorksheetsAsTheirWritersSpellThem(t *testing.T) {
	for name, c := range worksheets {
		if got, err := rowsOf(t, "", c.xml); err == nil && got != c.want || err != nil && (c.want == "" || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s: rows = %q, %v, want %q", name, got, err, c.want)
		}
	}
	if got, err := rowsOf(t, `<workbookPr date1904="1"/>`, inData(`<row><c s="1"><v>31</v></c></row>`)); got != "1: 1904-02-01" {
		t.Errorf("from 1904: rows = %q, %v", got, err)
	}
}

func FuzzWorksheetIsReadOrRefused(f *testing.F) {
	for _, c := range worksheets {
		f.Add(c.xml)
	}
	f.Fuzz(func(t *testing.T, xml string) {
		if _, err := rowsOf(t, "", xml); err != nil && (fault.Explain(err) == nil || strings.Contains(err.Error(), "runtime error")) {
			t.Fatal(err)
		}
	})
}
