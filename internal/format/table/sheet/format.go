package sheet

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
)

// Format names a kind of file.
type Format string

// The formats.
const (
	Text    Format = "text"
	Xlsx    Format = "xlsx"
	Parquet Format = "parquet"
	Npy     Format = "npy"
)

// FormatOf tells a file's format by its signature, which it leaves unread.
func FormatOf(file *bufio.Reader) (Format, error) {
	start, err := file.Peek(6)
	if err != nil && err != io.EOF {
		return "", fmt.Errorf("reading the file: %w", err)
	}
	switch begins := func(signature string) bool { return bytes.HasPrefix(start, []byte(signature)) }; {
	case begins("PK\x03\x04"):
		return Xlsx, nil
	case begins("PAR1\x15"):
		return Parquet, nil
	case begins("\x93NUMPY"):
		return Npy, nil
	case begins("\x1f\x8b"):
		return "", unreadable("the file is compressed: send it with Content-Encoding: gzip")
	case begins("\xd0\xcf\x11\xe0"):
		return "", unreadable("the file is an old xls workbook, or has a password: save it as xlsx without one, or as CSV")
	}
	return Text, nil
}
