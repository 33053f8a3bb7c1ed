package chart

import (
	"image/color"
	"sort"
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font/opentype"
	"gonum.org/v1/plot/font"
)

// fontStack names fonts with the widths of the one that text is measured in.
const fontStack = "'Liberation Sans', Arial, Helvetica, sans-serif"

var regularFont, boldFont = lazyFont(liberationsansregular.TTF), lazyFont(liberationsansbold.TTF)

func lazyFont(ttf []byte) func() *opentype.Font {
	return sync.OnceValue(func() *opentype.Font {
		parsed, err := opentype.Parse(ttf)
		if err != nil {
			panic(err) // the font is part of the binary
		}
		return parsed
	})
}

// anchor is the share of a text's width that lies before its position.
type anchor float64

const (
	start  anchor = 0
	middle anchor = 0.5
	end    anchor = 1
)

// lettering is how a text is set. Its position is on the baseline.
type lettering struct {
	size    float64
	color   color.NRGBA
	bold    bool
	upwards bool
	anchor  anchor
}

var (
	titleText   = lettering{size: 15, color: Ink, bold: true}
	headingText = lettering{size: 12, color: Ink, bold: true}
	plainText   = lettering{size: 12, color: muted}
	tickText    = lettering{size: 11, color: muted}
)

func (l lettering) at(a anchor) lettering {
	l.anchor = a
	return l
}

func (l lettering) face() font.Face {
	face := font.Face{Font: font.Font{Size: font.Length(l.size)}, Face: regularFont()}
	if l.bold {
		face.Face = boldFont()
	}
	return face
}

func (l lettering) width(text string) float64 {
	face := l.face()
	return float64(face.Width(text))
}

// fit returns printable text that is no wider than room.
func (l lettering) fit(text string, room float64) string {
	if text = printable(text); l.width(text) <= room {
		return text
	}
	runes := []rune(text)
	kept := sort.Search(len(runes), func(n int) bool { return l.width(string(runes[:n+1])+"…") > room })
	return string(runes[:kept]) + "…"
}

// wrap breaks text at spaces into lines no wider than room, and cuts the last of them short.
func (l lettering) wrap(text string, room float64, most int) (lines []string) {
	for word := range strings.FieldsSeq(printable(text)) {
		if last := len(lines) - 1; last >= 0 && (len(lines) == most || l.width(lines[last]+" "+word) <= room) {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	for i, line := range lines {
		lines[i] = l.fit(line, room)
	}
	return lines
}

// printable cuts text to what any picture has room for, and replaces what XML cannot hold or
// what would disturb the text around it.
func printable(text string) string {
	const longest = 400
	var runes []rune
	for _, r := range text {
		if len(runes) == longest {
			break
		}
		if !unicode.IsGraphic(r) {
			r = ' '
		}
		runes = append(runes, r)
	}
	return strings.Join(strings.Fields(string(runes)), " ")
}
