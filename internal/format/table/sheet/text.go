package sheet

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/loeve-fda/loeve/internal/fault"
)

// FromText reads a delimited table. The separator is found from its first rows, unless it is given.
func FromText(ctx context.Context, body *bufio.Reader, contentType string, separator Separator) (*Sheet, error) {
	charset, err := charsetOf(contentType)
	if err != nil {
		return nil, err
	}
	const headSize = 1 << 16
	text := bufio.NewReaderSize(decoded(body, charset), headSize)
	head, err := text.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("reading the file: %w", err)
	}
	if start := bytes.TrimSpace(head); bytes.HasPrefix(start, []byte("{")) || bytes.HasPrefix(start, []byte("[[")) {
		return nil, unreadable("the file looks like JSON: send it with Content-Type: application/json")
	}
	if separator == 0 {
		separator = findSeparator(head)
	}
	s := &Sheet{Separator: separator}
	return s, s.fill(ctx, text)
}

// decoded returns the text as UTF-8, and spares the decoder's copies where it would change nothing.
func decoded(body *bufio.Reader, charset encoding.Encoding) io.Reader {
	const leastOfBOM = 0xef
	if first, _ := body.Peek(min(1, body.Buffered())); charset == encoding.Nop && len(first) > 0 && first[0] < leastOfBOM {
		return body
	}
	return transform.NewReader(body, unicode.BOMOverride(charset.NewDecoder()))
}

// charsetOf leaves UTF-8 as it is, since every block is checked anyway.
func charsetOf(contentType string) (encoding.Encoding, error) {
	_, parameters, _ := mime.ParseMediaType(contentType)
	name := parameters["charset"]
	charset, err := htmlindex.Get(name)
	switch {
	case name == "" || charset == unicode.UTF8:
		return encoding.Nop, nil
	case err != nil:
		return nil, unreadable("Content-Type has the unknown charset %s: give one such as utf-8, utf-16le or windows-1252", fault.Quote(name))
	}
	return charset, nil
}
