package sheet

import (
	"bytes"

	"github.com/loeve-fda/loeve/internal/format/table/cell"
)

// Separator is the character between the cells of a row.
type Separator byte

// The separators. A run of spaces counts as one. None is a byte that text never holds.
const (
	Tab       Separator = '\t'
	Semicolon Separator = ';'
	Comma     Separator = ','
	Pipe      Separator = '|'
	Space     Separator = ' '
	None      Separator = 0xff
)

// findSeparator returns the first separator that splits most rows, unless what it splits is numbers.
func findSeparator(head []byte) Separator {
	for _, separator := range []Separator{Tab, Semicolon, Comma, Pipe, Space} {
		if splitsMost(head, separator) && !splitsOnlyValues(head, separator) {
			return separator
		}
	}
	return None
}

func splitsMost(head []byte, separator Separator) bool {
	c, split := newCursor(head, separator), 0
	for c.NextRow() {
		if c.Cell(); c.More() {
			split++
		}
	}
	return 2*split > c.Index+1
}

// splitsOnlyValues reports whether the separator stands only inside numbers and times: between pipes,
// or under a first row that lacks it, as when one name stands above 12,5.
func splitsOnlyValues(head []byte, separator Separator) bool {
	if separator != Comma && separator != Space {
		return false
	}
	if separator == Comma && splitsMost(head, Pipe) && onlyInValues(head, Pipe, Comma) {
		return true
	}
	c := newCursor(head, separator)
	if c.NextRow() {
		if c.Cell(); c.More() {
			return false
		}
	}
	if separator == Space {
		return onlyInValues(head, None, Space)
	}
	return onlyInValues(head, None, Comma) || onlyInValues(head, Space, Comma)
}

// onlyInValues reports whether every cell that holds the sign is a number or a time, when the rows
// are split by another separator.
func onlyInValues(head []byte, separator, sign Separator) bool {
	for c := newCursor(head, separator); c.NextRow(); {
		for c.More() {
			text := c.Cell()
			if bytes.IndexByte(text, byte(sign)) < 0 || c.at == len(head) && c.Index > 1 { // the last cell may be cut short
				continue
			}
			if _, isDate := cell.Date(text, cell.DayFirst); !isDate && !cell.IsNumber(text) {
				return false
			}
		}
	}
	return true
}

var separatorNames = map[Separator]string{Tab: "tab", Semicolon: "semicolon", Comma: "comma", Pipe: "pipe", Space: "space"}

// Name returns the word for a separator, which is empty for None.
func (s Separator) Name() string { return separatorNames[s] }

// SeparatorNamed undoes Name. It returns 0 for any other word.
func SeparatorNamed(word string) Separator {
	for separator, name := range separatorNames {
		if name == word {
			return separator
		}
	}
	return 0
}
