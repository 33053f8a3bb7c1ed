package dataset

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestTimesContinue(t *testing.T) {
	for past, want := range map[string]string{
		"2024-11-01 2024-12-01":            "2025-01-01 2025-02-01",
		"2023-11-30 2023-12-31":            "2024-01-31 2024-02-29",
		"2024-04 2024-07":                  "2024-10 2025-01",
		"2023-11-30 2023-12-30 2024-01-30": "2024-02-29 2024-03-30",
		"2024-01-03 2024-01-31 2024-02-28": "2024-03-27 2024-04-24",
		"2023-01-31 2023-02-28 2023-03-31 2023-04-28 2023-05-31 2023-06-30 2023-07-31 2023-08-31 2023-09-29 2023-10-31 2023-11-30": "2023-12-29 2024-01-31",
		"1998 1999":                        "2000 2001",
		"2024-02-25 2024-02-27 2024-02-28": "2024-02-29 2024-03-01",
		"2025-03-30T01:30:00+01:00 2025-03-30T03:00:00+02:00": "2025-03-30T03:30:00+02:00 2025-03-30T04:00:00+02:00",
		"2025-01-31T22:00:00 2025-01-31T23:00:00":             "2025-02-01T00:00:00 2025-02-01T01:00:00",
		"2025-01-02 2025-01-03 2025-01-06 2025-01-07 2025-01-08 2025-01-09 2025-01-10 2025-01-13 2025-01-14 2025-01-15 2025-01-16": "2025-01-17 2025-01-20",
	} {
		if got := strings.Join(Timeline{Stamps: strings.Fields(past)}.Next(2).Stamps, " "); got != want {
			t.Errorf("after %s came %s, want %s", past, got, want)
		}
	}
	if got := fmt.Sprint(Timeline{Numbers: []float64{1990, 1995, 2005, 2010}}.Next(2).Numbers); got != "[2015 2020]" {
		t.Errorf("numbers went on as %s", got)
	}
}

func TestSkipsAreFound(t *testing.T) {
	for times, want := range map[string]string{
		"2024-01-01 2024-02-01 2024-03-01 2024-05-01": "2024-03-01 to 2024-05-01",
		"2024-01-31 2024-02-29 2024-03-31 2024-04-30": "",
		"2024-01-01 2024-01-02 2024-01-04 2024-01-05": "2024-01-02 to 2024-01-04",
		"2024-12-16 2024-12-17 2024-12-18 2024-12-19 2024-12-20 2024-12-23 2024-12-24 2024-12-27 2024-12-30 2024-12-31 2025-01-02": "",
		"2024-01-05 2024-01-01 2024-01-02": "",
		"ash elm oak":                      "",
	} {
		if got := (Timeline{Stamps: strings.Fields(times)}).firstSkip(); got != want {
			t.Errorf("in %s the skip is %q, want %q", times, got, want)
		}
	}
}

func TestALongTimelineIsCheckedAtEveryStep(t *testing.T) {
	days := func(count int) Timeline {
		l := Timeline{}
		for day := range count {
			l.Stamps = append(l.Stamps, time.Date(1980, 1, 1+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly))
		}
		return l
	}
	const count = 9000
	if l := days(count); l.validate("#") != nil || l.firstSkip() != "" || !slices.Equal(l.Next(7).Stamps, days(count + 7).Stamps[count:]) {
		t.Errorf("daily dates give %v, the skip %q and then %v", l.validate("#"), l.firstSkip(), l.Next(7))
	}
	for _, at := range []int{2, 4095, 4096, 4097, count - 2} {
		l := days(count)
		want := l.Stamps[at-1] + " to " + l.Stamps[at+1]
		if l.Stamps = slices.Delete(l.Stamps, at, at+1); l.firstSkip() != want {
			t.Errorf("the skip is %q, want %q", l.firstSkip(), want)
		}
		if l.Stamps[at] = "soon"; l.validate("#") == nil {
			t.Errorf("a word at %d passed for a date", at)
		}
	}
}

func TestBadTimesAreRefusedByPlace(t *testing.T) {
	for times, want := range map[string]string{"2024-01-01 01/02/2024": "#/1", "soon": "#/0", "2024-01-02 2024-01-03 2024-01-03": "#/2"} {
		if err := (Timeline{Stamps: strings.Fields(times)}).validate("#"); err == nil || !strings.HasPrefix(err.Error(), want+":") {
			t.Errorf("%s: error = %v, want it at %s", times, err, want)
		}
	}
}
