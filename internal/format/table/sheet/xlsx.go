package sheet

import (
	"archive/zip"
	"bufio"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/format/table/cell"
	"github.com/loeve-fda/loeve/internal/format/table/option"
)

// FromWorkbook reads the named worksheet of an xlsx file, or else the only one that holds numbers.
func FromWorkbook(ctx context.Context, body io.Reader, name string, limits Limits) (s *Sheet, err error) {
	packed, err := spoolAll(body, &spool{named: true})
	if err != nil {
		return nil, err
	}
	defer packed.close()
	defer survive(&err)
	book, err := openWorkbook(packed, limits)
	if err != nil {
		return nil, err
	}
	defer book.Close()
	if name, err = chooseSheet(ctx, book, name); err != nil {
		return nil, err
	}
	rows, err := openWorksheet(book, name)
	if err != nil {
		return nil, damaged(err)
	}
	defer rows.close()
	if s, err = fromRows(ctx, limits, rows.next); err != nil {
		return nil, err
	}
	s.Name, s.Stale = name, hasStaleFormulas(book, packed)
	return s, nil
}

const partInMemory = 16 << 20 // excelize streams larger worksheets and string tables from disk

func openWorkbook(packed *spool, limits Limits) (book *excelize.File, err error) {
	if err := checkArchive(packed, limits); err != nil {
		return nil, err
	}
	options := excelize.Options{UnzipSizeLimit: limits.Unpacked, UnzipXMLSizeLimit: min(limits.Unpacked, partInMemory)}
	if packed.file != nil {
		book, err = excelize.OpenFile(packed.file.Name(), options)
	} else {
		book, err = excelize.OpenReader(io.NewSectionReader(packed, 0, packed.size), options)
	}
	if err != nil {
		if book != nil {
			book.Close()
		}
		return nil, damaged(err)
	}
	return book, nil
}

// checkArchive judges a workbook by the sizes of its parts, before any is unpacked. Package zip holds
// each part to the size that it declares.
func checkArchive(packed *spool, limits Limits) error {
	const (
		believableRatio = 200      // real worksheets pack about ten to one, and bombs a thousand
		mostHeld        = 64 << 20 // of the parts that excelize keeps in memory
	)
	archive, err := zip.NewReader(packed, packed.size)
	if err != nil {
		return damaged(err)
	}
	var total, held float64
	for _, part := range archive.File {
		size, name := float64(part.UncompressedSize64), strings.ToLower(part.Name)
		streamed := strings.HasPrefix(name, "xl/worksheets/sheet") || name == "xl/sharedstrings.xml"
		if total += size; !streamed || size <= partInMemory {
			held += size
		}
	}
	if err := limits.check(total, 0); err != nil {
		return err
	}
	if held > mostHeld || total > partInMemory && total > believableRatio*float64(packed.size) {
		return fault.New(fault.TooLarge, "#", "the workbook unpacks to %.0f MB, far more than one table needs: save the table alone, or as CSV", total/1e6)
	}
	if !slices.ContainsFunc(archive.File, func(part *zip.File) bool { return strings.HasSuffix(strings.ToLower(part.Name), "workbook.xml") }) {
		return unreadable("the file is a zip archive, but not an xlsx workbook: send the table that is in it, or save it as xlsx or CSV")
	}
	return limits.Hold(int64(held) / 4) // excelize parses what it holds into about four times its size
}

func chooseSheet(ctx context.Context, book *excelize.File, wanted string) (string, error) {
	names := book.GetSheetList()
	if wanted != "" {
		i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), wanted) })
		if i < 0 {
			return "", fault.Unknown("#/query/sheet", "sheet", wanted, names)
		}
		return names[i], nil
	}
	if len(names) > 1 {
		names = slices.DeleteFunc(names, func(name string) bool { return !holdsNumbers(ctx, book, name) })
	}
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case len(names) == 0:
		return "", fault.At("#", "no sheet of the workbook holds a number")
	case len(names) > 1:
		return "", option.Ask("sheet", "several sheets hold numbers", names...)
	}
	return names[0], nil
}

func holdsNumbers(ctx context.Context, book *excelize.File, name string) bool {
	rows, err := book.Rows(name)
	if err != nil {
		return false // a chart
	}
	defer rows.Close()
	for rows.Next() && ctx.Err() == nil {
		cells, _ := rows.Columns(excelize.Options{RawCellValue: true})
		if slices.ContainsFunc(cells, func(text string) bool { return cell.IsNumber([]byte(text)) }) {
			return true
		}
	}
	return false
}

// hasStaleFormulas reports whether a program wrote formulas, and left their results, empty or 0, for a
// spreadsheet to compute.
func hasStaleFormulas(book *excelize.File, packed *spool) bool {
	properties, err := book.GetCalcProps()
	if err != nil || properties.FullCalcOnLoad == nil || !*properties.FullCalcOnLoad {
		return false
	}
	archive, err := zip.NewReader(packed, packed.size)
	return err == nil && slices.ContainsFunc(archive.File, func(part *zip.File) bool {
		return strings.HasPrefix(part.Name, "xl/worksheets/") && hasFormula(part)
	})
}

func hasFormula(part *zip.File) bool {
	file, err := part.Open()
	if err != nil {
		return false
	}
	defer file.Close()
	for xml := bufio.NewReader(file); err == nil || errors.Is(err, bufio.ErrBufferFull); {
		_, err = xml.ReadSlice('<')
		if tag, _ := xml.Peek(2); err == nil && (string(tag) == "f>" || string(tag) == "f ") {
			return true
		}
	}
	return false
}
