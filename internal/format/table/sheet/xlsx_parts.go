package sheet

import (
	"archive/zip"
	"context"
	"encoding/xml"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/flate"

	"github.com/loeve-fda/loeve/internal/fault"
)

// workbook is an xlsx file (ECMA-376), with all that its worksheets share.
type workbook struct {
	parts      map[string]*zip.File // by their names in lower case
	names      []string             // of its sheets, in order
	sheets     map[string]string    // the part of each
	strings    sharedStrings
	displays   []display // by style
	epoch      time.Time
	uncomputed bool // it asks a spreadsheet to compute its formulas
}

// contents is the main part of a workbook.
type contents struct {
	Properties struct {
		From1904 bool `xml:"date1904,attr"`
	} `xml:"workbookPr"`
	Calculation struct {
		OnLoad bool `xml:"fullCalcOnLoad,attr"`
	} `xml:"calcPr"`
	Sheets []struct {
		Name string `xml:"name,attr"`
		Link string `xml:"id,attr"`
	} `xml:"sheets>sheet"`
}

// links says where the other parts are.
type links struct {
	List []struct {
		ID     string `xml:"Id,attr"`
		Type   string `xml:"Type,attr"`
		Target string `xml:"Target,attr"`
	} `xml:"Relationship"`
}

func openWorkbook(ctx context.Context, packed *spool, limits Limits) (*workbook, error) {
	archive, err := zip.NewReader(packed, packed.size)
	if err != nil {
		return nil, damaged(err)
	}
	archive.RegisterDecompressor(zip.Deflate, flate.NewReader)
	b, total := &workbook{parts: map[string]*zip.File{}, sheets: map[string]string{}, epoch: epoch1900}, 0.0
	var mains []string
	for _, part := range archive.File {
		name := partName(part.Name)
		if b.parts[name], total = part, total+float64(part.UncompressedSize64); path.Base(name) == "workbook.xml" {
			mains = append(mains, name)
		}
	}
	if err := checkUnpacked(total, packed.size, limits); err != nil {
		return nil, err
	}
	if mains == nil {
		return nil, unreadable("the file is a zip archive, but not an xlsx workbook: send the table that is in it, or save it as xlsx or CSV")
	}
	return b, b.readShared(ctx, slices.MinFunc(mains, func(a, b string) int { return len(a) - len(b) }), limits)
}

func partName(written string) string { return strings.ToLower(strings.ReplaceAll(written, `\`, "/")) }

// checkUnpacked judges a workbook by the size that it declares. Package zip holds each part to that.
func checkUnpacked(total float64, packed int64, limits Limits) error {
	const small, believableRatio = 16 << 20, 200 // real worksheets pack about ten to one, and bombs a thousand
	if err := limits.check(total, 0); err != nil {
		return err
	}
	if total > max(small, believableRatio*float64(packed)) {
		return tooMuchMore(total)
	}
	return nil
}

func tooMuchMore(size float64) error {
	return fault.New(fault.TooLarge, "#", "the workbook unpacks to %.0f MB, far more than one table needs: save the table alone, or as CSV", size/1e6)
}

func (b *workbook) readShared(ctx context.Context, main string, limits Limits) error {
	var c contents
	var l links
	if err := b.decode(main, &c, limits); err != nil {
		return err
	}
	if err := b.decode(path.Join(path.Dir(main), "_rels/workbook.xml.rels"), &l, limits); err != nil {
		return err
	}
	byID, byType := map[string]string{}, map[string]string{}
	for _, link := range l.List {
		target, absolute := strings.CutPrefix(partName(link.Target), "/")
		if !absolute {
			target = path.Join(path.Dir(main), target)
		}
		byID[link.ID], byType[path.Base(link.Type)] = target, target
	}
	for _, sheet := range c.Sheets {
		b.names, b.sheets[sheet.Name] = append(b.names, sheet.Name), byID[sheet.Link]
	}
	if b.uncomputed = c.Calculation.OnLoad; c.Properties.From1904 {
		b.epoch = epoch1904
	}
	var s styles
	if name := byType["styles"]; b.parts[name] != nil {
		if err := b.decode(name, &s, limits); err != nil {
			return err
		}
	}
	if b.displays = s.displays(); b.parts[byType["sharedStrings"]] == nil {
		return nil
	}
	return b.load(byType["sharedStrings"], limits, func(part io.Reader) (err error) {
		b.strings, err = readSharedStrings(ctx, part)
		return err
	})
}

func (b *workbook) open(name string) (io.ReadCloser, error) {
	if b.parts[name] == nil {
		return nil, damaged(fmt.Sprintf("it lacks the part %q", name))
	}
	part, err := b.parts[name].Open()
	if err != nil {
		return nil, damaged(err)
	}
	return part, nil
}

// load lets read keep a part in memory.
func (b *workbook) load(name string, limits Limits, read func(io.Reader) error) error {
	part, err := b.open(name)
	if err != nil {
		return err
	}
	defer part.Close()
	if err := limits.Hold(int64(b.parts[name].UncompressedSize64) / bytesPerCell); err != nil {
		return err
	}
	return read(part)
}

// decode reads one of the parts that are small in any real workbook.
func (b *workbook) decode(name string, into any, limits Limits) error {
	const largest = 32 << 20
	return b.load(name, limits, func(part io.Reader) error {
		if size := b.parts[name].UncompressedSize64; size > largest {
			return tooMuchMore(float64(size))
		}
		// Some writers declare another charset over plain ASCII. Bytes that are not UTF-8 are still refused.
		decoder := xml.NewDecoder(part)
		decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
		if err := decoder.Decode(into); err != nil {
			return damaged(err)
		}
		return nil
	})
}
