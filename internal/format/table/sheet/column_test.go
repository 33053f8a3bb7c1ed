package sheet

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestPlacesAreThoseOfTheTwoBytes(t *testing.T) {
	r, room := rand.New(rand.NewPCG(1, 2)), new(places)
	for round := range 600 {
		alphabet := "\n,\x0b-\x8a\xac\x00abcdefghijklmnop"[:2+round%21]
		text := make([]byte, round)
		if round == 21 {
			text = make([]byte, mostIndexed)
		}
		var want []uint32
		for i := range text {
			if text[i] = alphabet[r.IntN(len(alphabet))]; text[i] == '\n' || text[i] == ',' {
				want = append(want, uint32(i))
			}
		}
		if got := room.of(text, ','); !slices.Equal(got, want) {
			t.Fatalf("%q has the places %v, want %v", text, got, want)
		}
	}
}

func FuzzColumnAgreesWithCellAt(f *testing.F) {
	for _, text := range []string{
		"a,1\nb,2\nc,3\n", "a,1\r\n b ,\r\n,3\r\né,\u00a0\r\r\n", "a,1,2\nb\nc,3\n", "a,1\nb,2\n,\nc,3\n", "a\nb\n\nc\n", "a,1\n\"b,\",2\n", "a,1\nb,2", "a,1\rb,2\n",
		"\"a\",1\n\" b\",\"\"\r\n\"\",\"3\"\n", "\"a,b\"\n\"c,d\"\n", "\",\",\"\"\"\"\n\"a\n\",b\"\n",
	} {
		f.Add(text, uint8(0))
		f.Add(strings.Repeat(text, 400), uint8(1))
	}
	f.Fuzz(func(t *testing.T, text string, place uint8) {
		s, err := FromText(t.Context(), bufio.NewReader(strings.NewReader(text)), "", Comma)
		if err != nil {
			return
		}
		defer s.Close()
		var got, want []string
		note := func(list *[]string, c *Cursor, cell []byte) {
			*list = append(*list, fmt.Sprintf("%d %d %q", c.Index, c.Number, cell))
		}
		for _, part := range s.Split(Span{1, s.Len() - int(place)/4%2}) {
			_ = s.visit(part, func(c *Cursor) error {
				for cell := range c.Column(int(place % 4)) {
					note(&got, c, cell)
				}
				return nil
			})
			_ = s.visit(part, func(c *Cursor) error {
				for c.tangled = true; c.NextRow(); {
					note(&want, c, c.CellAt(int(place%4)))
				}
				return nil
			})
		}
		if !slices.Equal(got, want) {
			t.Fatalf("the column is %v, want %v", got, want)
		}
	})
}
