package cell

import (
	"strconv"
	"testing"
	"time"
)

func TestNumber(t *testing.T) {
	for text, want := range map[string][2]string{ // under a point, and under a comma
		"12": {"12", "12"}, "1.5": {"1.5", ""}, "1,5": {"", "1.5"}, ",5": {"", "0.5"}, "\u22121,5e3": {"", "-1500"},
		"1,234": {"1234", "1.234"}, "1.234": {"1.234", "1234"}, "0,234": {"", "0.234"}, "1234,567": {"", "1234.567"},
		"1,234,567.5": {"1234567.5", ""}, "1\u202f234,5": {"", "1234.5"}, "1'234": {"1234", "1234"},
		"1,23,456": {}, "1 234,567.5": {}, "1 2": {}, "1_0": {}, "0x10": {}, "Inf": {}, "1e999": {}, "--1": {}, "+": {}, "e5": {}, "5%": {}, "": {},
	} {
		for k, mark := range []Mark{Point, Comma} {
			got := ""
			if v, ok := Number([]byte(text), mark); ok {
				got = strconv.FormatFloat(v, 'f', -1, 64)
			}
			if got != want[k] {
				t.Errorf("Number(%q, %c) = %q, want %q", text, mark, got, want[k])
			}
		}
	}
}

func TestDate(t *testing.T) {
	for want, texts := range map[string][]string{
		"2025-03-30": {"2025-03-30", "2025/3/30", "2025.03.30", "20250330", "30/03/2025", "30.3.25", "30-Mar-25", "30 March 2025", "30mar2025",
			"Mar 30, 2025", "march 30 2025", "2025-Mar-30", "2025-03-29 24:00", "30/03/2025 12:00 AM"},
		"1990-07-01":                {"1990-07", "1990/7", "07/1990", "Jul 1990", "Jul-90", "1990 Jul", "1990M07", "1990 Q3", "1990-Q3", "1990q3", "Q3 1990"},
		"2068-09-01":                {"1-Sept-68"},
		"2025-03-30T14:05:00":       {"2025-03-30T14:05", "2025-03-30 14:05:00", "30/03/2025 2:05 pm", "30.03.2025, 14:05"},
		"2025-03-30T14:05:06.25":    {"2025-03-30T14:05:06.250000000"},
		"2025-03-30T14:05:00Z":      {"2025-03-30T14:05:00Z", "2025-03-30 14:05:00 UTC", "2025-03-30 14:05:00+00"},
		"2025-03-30T14:05:00-03:30": {"2025-03-30T14:05:00-03:30", "2025-03-30 14:05 -0330"},
		"": {"2025", "2025.03", "45000", "12345678", "2025-02-29", "1900-02-29", "2025-13-01", "2025-03/30", "03/30/2025", "1990 Q5", "Marc 1990", "May", "Jan 1",
			"2025-03-30 24:01", "2025-03-30 14", "2025-03-30 14:60", "2025-03-30 13:00 PM", "2025-03-30T14:05:00+25:00", "2025-03-30 14:05:00 CET", "2025-03-30x"},
	} {
		for _, text := range texts {
			got := ""
			if stamp, ok := Date([]byte(text), DayFirst); ok {
				got = stamp.String()
			}
			if got != want {
				t.Errorf("Date(%q) = %q, want %q", text, got, want)
			}
		}
	}
}

func TestMidnightAgreesWithPackageTime(t *testing.T) {
	for day := time.Date(1599, 1, 1, 0, 0, 0, 0, time.UTC); day.Year() < 2402; day = day.AddDate(0, 0, 1) {
		stamp, ok := Midnight(day.Year(), int(day.Month()), day.Day())
		_, next := Midnight(day.Year(), int(day.Month()), day.Day()+1)
		if !ok || stamp.Instant() != day.UnixMicro() || next != (day.AddDate(0, 0, 1).Day() > 1) {
			t.Fatalf("%v: stamp %v, %v, with a next day: %v", day, stamp, ok, next)
		}
	}
}

// Whatever strconv or package time reads as well, it reads alike; and a stamp reads back from its text.
func FuzzCell(f *testing.F) {
	for _, text := range []string{"-1,234.5e3", "2025-03-30T14:05:06+02:00", "30 Mar 25 2:05 PM", "Q1 1990", "jan01"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		want, err := strconv.ParseFloat(text, 64)
		if got, ok := Number([]byte(text), Point); ok && err == nil && got != want {
			t.Errorf("Number = %v, want %v", got, want)
		}
		MonthAndDay([]byte(text))
		stamp, ok := Date([]byte(text), MonthFirst)
		if !ok {
			return
		}
		if want, err := time.Parse(time.RFC3339, text); err == nil && stamp.Instant() != want.UnixMicro() {
			t.Errorf("Date = %v, want %v", stamp, want)
		}
		if again, _ := Date([]byte(stamp.String()), NoOrder); again != stamp && stamp.Calendar().Year() <= 4000 {
			t.Errorf("%v reads back as %v", stamp, again)
		}
	})
}

// One reader, whatever it read before, agrees with the general rules on every change to one byte of a stamp.
func TestShortCutForStampsChangesNoReading(t *testing.T) {
	r := DateReader{Order: DayFirst}
	for _, stamp := range []string{"2024-02-29 23:59:59", "1969-12-31T20:00:00+05:30", "2025-03-30 04:05:06.5Z", "2025-03-30 04:05:06 PM", "30/03/2025 14:05:00"} {
		for at := range len(stamp) {
			for b := range 256 {
				text := []byte(stamp)
				text[at] = byte(b)
				want, isDate := anyDate(text, DayFirst)
				if got, ok := r.Read(text); ok != isDate || ok && got != want {
					t.Fatalf("%q reads as %v, %v, want %v, %v", text, got, ok, want, isDate)
				}
			}
		}
	}
}
