package number

import (
	"math"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var shortNumber = regexp.MustCompile(`^ ?-?((0|[1-9][0-9]*)(\.[0-9]+)?)$`)

// checkShortcut holds the shortcut to strconv, and to reading every short number that leads the text.
func checkShortcut(t *testing.T, text string, room int) {
	if !hasShortcut {
		t.Skip("this processor has no shortcut")
	}
	text += strings.Repeat("x", 160)
	var want []float64
	length := 0
	for cell := range strings.SplitSeq(text, ",") {
		parts := shortNumber.FindStringSubmatch(cell)
		if parts == nil || len(parts[1]) > 16 || len(want) == room {
			break
		}
		v, _ := strconv.ParseFloat(strings.TrimSpace(cell), 64)
		want, length = append(want, v), length+len(cell)+1
	}
	european := strings.NewReplacer(",", ";", ".", ",", ";", ".").Replace(text)
	for signs, text := range map[[2]byte]string{{',', '.'}: text, {';', ','}: european} {
		got := make([]float64, room)
		count, n := new(Shortcut).Parse(got, []byte(text), signs[0], signs[1])
		if count != len(want) || n != length {
			t.Fatalf("read %d numbers in %d bytes of %q, want %d in %d", count, n, text, len(want), length)
		}
		for k, v := range want {
			if math.Float64bits(got[k]) != math.Float64bits(v) {
				t.Fatalf("number %d of %q is %v; strconv gives %v", k, text, got[k], v)
			}
		}
	}
}

func FuzzShortcut(f *testing.F) {
	for _, cell := range []string{
		"", " ", "-", ".", "-0", " -0.0", "  1", "1 ", "+1", "--1", "1-", ".5", "5.", "00", "01.5", "09.9999999999999", "1.2.3", "1e3", "1/", "1:", "1\xff", "1\n2",
		"9007199254740993", "9999999999999999", "0999999999999999", "-0.00000000000001", "12345678901234567", "900719925474099.3",
	} {
		f.Add("-12.3456, 7,"+cell+",0.5,", uint8(9))
	}
	f.Fuzz(func(t *testing.T, text string, room uint8) { checkShortcut(t, text, int(room)) })
}

func TestShortcutReadsEveryShape(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for range *rounds / 30 {
		var text strings.Builder
		for range 60 {
			digits := strconv.FormatUint(1e15+r.Uint64N(9e15), 10)[:1+r.IntN(16)]
			if mark := r.IntN(16); mark > 0 && mark < len(digits)-1 {
				digits = digits[:mark] + "." + digits[mark+1:]
			}
			text.WriteString([]string{"", "-", " ", " -"}[r.IntN(4)] + digits + ",")
		}
		checkShortcut(t, text.String(), r.IntN(100))
	}
}

func TestShortcutStaysWithinItsText(t *testing.T) {
	text, values := []byte(strings.Repeat("1,", 200)), make([]float64, 200)
	for size := range text {
		if count, n := new(Shortcut).Parse(values, text[:size], ',', '.'); n != 2*count || n > max(0, size-16) {
			t.Fatalf("read %d numbers in %d bytes of %d", count, n, size)
		}
	}
}
