package sheet

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"github.com/loeve-fda/loeve/internal/fault"
)

// parquet-go trusts the sizes that a file declares, and unpacks a page however large it turns out.
// So every size is checked here before that library allocates anything by it.

const largestPage = 128 << 20 // writers aim at 1 MB

// checkFooter refuses a footer that claims to be longer than the file.
func checkFooter(packed *spool) error {
	var tail [8]byte
	if _, err := packed.ReadAt(tail[:], max(0, packed.size-8)); err != nil || int64(binary.LittleEndian.Uint32(tail[:])) > packed.size {
		return damaged("it has no footer")
	}
	return nil
}

// checkPages holds the file to the limits by its footer, then by its page headers, and then checks
// that no page is larger than its header says.
func checkPages(ctx context.Context, packed *spool, footer *format.FileMetaData, limits Limits) error {
	var size, cells float64
	for _, group := range footer.RowGroups {
		cells += float64(max(group.NumRows, 0)) * float64(len(group.Columns))
	}
	if err := limits.check(0, cells); err != nil {
		return err
	}
	const believableRatio = 1000 // far more than measurements pack to
	if bytesPerCell*cells > max(largestPage, believableRatio*float64(packed.size)) {
		return fault.New(fault.TooLarge, "#", "the file unpacks to %.0f cells, nearly all alike: leave out its constant columns, or split it", cells)
	}
	cells = 0
	err := eachPage(ctx, packed, footer, func(p page) error {
		values := max(p.DataPageHeader.V.NumValues, p.DataPageHeaderV2.V.NumValues, 0)
		if max(int64(p.UncompressedPageSize), 8*int64(values), 8*int64(p.DictionaryPageHeader.V.NumValues)) > largestPage {
			return fault.New(fault.TooLarge, "#", "a page of the file unpacks to more than %d MB: save it with smaller pages", largestPage>>20)
		}
		if err := limits.Hold(int64(max(values, p.UncompressedPageSize/8))); err != nil {
			return err
		}
		size, cells = size+float64(p.UncompressedPageSize), cells+float64(values)
		return limits.check(size, cells)
	})
	if err != nil {
		return err
	}
	return eachPage(ctx, packed, footer, page.check)
}

type page struct {
	format.PageHeader
	codec format.CompressionCodec
	body  *io.SectionReader
	end   int64
}

func eachPage(ctx context.Context, packed *spool, footer *format.FileMetaData, visit func(page) error) error {
	walked := int64(0)
	for _, group := range footer.RowGroups {
		if group.NumRows == 0 {
			continue
		}
		for _, column := range group.Columns {
			chunk := column.MetaData
			at := cmp.Or(chunk.DictionaryPageOffset, chunk.DataPageOffset)
			if walked += chunk.TotalCompressedSize; at < 0 || at > packed.size || chunk.TotalCompressedSize < 0 || walked < 0 || walked > packed.size {
				return damaged("its columns overlap, or lie outside it")
			}
			for end := at + chunk.TotalCompressedSize; at < end && ctx.Err() == nil; {
				p, err := pageAt(packed, at, min(end, packed.size), chunk.Codec)
				if err == nil {
					err = visit(p)
				}
				if err != nil {
					return err
				}
				at = p.end
			}
		}
	}
	return ctx.Err()
}

// pageAt reads the header of the page that starts at one offset, and must end by another.
func pageAt(packed *spool, at, end int64, codec format.CompressionCodec) (page, error) {
	p, rest := page{codec: codec}, io.NewSectionReader(packed, at, max(0, end-at))
	buffered := bufio.NewReaderSize(rest, 512)
	if err := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(buffered)).Decode(&p.PageHeader); err != nil {
		return p, damaged(err)
	}
	read, _ := rest.Seek(0, io.SeekCurrent)
	start, size := at+read-int64(buffered.Buffered()), int64(p.CompressedPageSize)
	if size < 0 || p.UncompressedPageSize < 0 || start+size > end {
		return p, damaged("a page lies outside its column")
	}
	p.body, p.end = io.NewSectionReader(packed, start, size), start+size
	return p, nil
}

// check refuses a page that does not unpack within the size that it declares.
func (p page) check() error {
	v2 := p.DataPageHeaderV2.V
	if p.codec == format.Uncompressed || v2.IsCompressed.Valid && !v2.IsCompressed.V {
		return nil
	}
	body, err := io.ReadAll(p.body)
	if err != nil {
		return err
	}
	levels := int(v2.DefinitionLevelsByteLength) + int(v2.RepetitionLevelsByteLength) // never compressed
	if levels < 0 || levels > len(body) {
		return damaged("a page is shorter than its levels")
	}
	if levels == len(body) {
		return nil
	}
	declared := int(p.UncompressedPageSize)
	size, err := unpackedSize(p.codec, body[levels:], declared+1)
	if err == nil && size > declared {
		err = errors.New("a page is larger than it says")
	}
	if err != nil {
		return damaged(err)
	}
	return nil
}

// unpackedSize measures compressed bytes, unpacking no more than most.
func unpackedSize(codec format.CompressionCodec, packed []byte, most int) (size int, err error) {
	var stream io.Reader = bytes.NewReader(packed)
	switch codec {
	case format.Snappy:
		return snappy.DecodedLen(packed)
	case format.Lz4Raw:
		return lz4.UncompressBlock(packed, make([]byte, most))
	case format.Gzip:
		stream, err = gzip.NewReader(stream)
	case format.Brotli:
		stream = brotli.NewReader(stream)
	case format.Zstd:
		var decoder *zstd.Decoder
		if decoder, err = zstd.NewReader(stream, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(largestPage)); err == nil {
			defer decoder.Close()
			stream = decoder
		}
	default:
		err = fmt.Errorf("its compression, %s, is not supported", codec)
	}
	if err != nil {
		return 0, err
	}
	n, err := io.Copy(io.Discard, io.LimitReader(stream, int64(most)))
	return int(n), err
}
