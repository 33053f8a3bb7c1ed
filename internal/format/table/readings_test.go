package table_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestReadings(t *testing.T) {
	const ends = "t,y / 2025-06-02 12:00,1 / 2025-06-02 24:00,2"
	const meters = "m,t,y,kind / a,2025-06-01 18:00,9,x / b,2025-06-02 06:00,7,z / a,2025-06-02 06:00,1,x / a,2025-06-02 18:00,2,x / " +
		"b,2025-06-02 18:00,8,z / a,2025-06-04 18:00,3,x"
	run(t, map[string]example{
		"meters": {file: meters, query: "cut=day&id=m", warned: `in part: "a/2025-06-01"`,
			want: "{kind:curves,grid:[6,18],values:[[1,2],[null,null],[null,3],[7,8]],ids:[a/2025-06-02,a/2025-06-03,a/2025-06-04,b/2025-06-02]}"},
		"absent dropped": {file: meters, query: "cut=day&id=m&absent=drop&labels=kind", warned: `no row: 1 in "a/2025-06-04"`,
			want: "{kind:curves,grid:[6,18],values:[[1,2],[null,3],[7,8]],ids:[a/2025-06-02,a/2025-06-04,b/2025-06-02],labels:[x,x,z]}"},
		"no id": {file: meters, query: "cut=day", refused: "#/query/id: row 4 (2025-06-02T06:00:00) repeats a time"},
		"a key, not an id": {file: "id,t,y / 51,2025-06-02 00:00,1 / 52,2025-06-02 12:00,2", query: "cut=day", warned: `1 column: "id"`,
			want: "{kind:curves,grid:[0,12],values:[[1,2]],ids:[2025-06-02]}"},
		"which end": {file: ends, query: "cut=day", refused: "give stamp=start or stamp=end"},
		"ends":      {file: ends, query: "cut=day&stamp=end", want: "{kind:curves,grid:[0,12],values:[[1,2]],ids:[2025-06-02]}"},
		"no whole day": {file: ends, query: "cut=day&stamp=start", warned: "kept 2 curves",
			want: "{kind:curves,grid:[0,12],values:[[null,1],[2,null]],ids:[2025-06-02,2025-06-03]}"},
		"this morning": {file: "t,y / 2025-06-02 00:00,1 / 2025-06-02 06:00,2", query: "cut=day", warned: `with nulls for the rest: "2025-06-02"`,
			want: "{kind:curves,grid:[0,6,12,18],values:[[1,2,null,null]],ids:[2025-06-02]}"},
		"weeks": {file: "t,y / 1969-12-29 00:00,1 / 1970-01-01 12:00,2 / 1970-01-05 00:00,3", query: "cut=week", warned: "1970-01-05",
			want: "{kind:curves,grid:[0,84],values:[[1,2]],ids:[1969-12-29]}"},
		"quarters": {file: "t,y / 2025 Q1,1 / 2025 Q2,2 / 2025 Q3,3 / Q4 2025,4", query: "cut=year", want: "{kind:curves,grid:[1,4,7,10],values:[[1,2,3,4]],ids:[2025]}"},
		"hours from 0": {file: "date,h,y / 2025-06-02,0,1 / 2025-06-02,1,2", query: "cut=day&time=date,h",
			want: "{kind:curves,grid:[0,12],values:[[1,2]],ids:[2025-06-02]}"},
		"converted": {file: "t,y / 2025-06-01T22:00Z,1 / 2025-06-02T10:00Z,2", query: "cut=day&zone=Europe/Paris",
			want: "{kind:curves,grid:[0,12],values:[[1,2]],ids:[2025-06-02]}"},
		"some offsets":  {file: "t,y / 2025-06-02T00:00Z,1 / 2025-06-02T12:00,2", query: "cut=day", refused: "#/query/zone: row 2 has an offset"},
		"skipped time":  {file: "t,y / 2025-03-30 01:30,1 / 2025-03-30 02:30,2", query: "cut=day&zone=Europe/Paris", refused: "#/query/zone: row 3 has the time 2025-03-30T02:30:00"},
		"too coarse":    {file: "t,y / 2025-06-02,1 / 2025-06-03,2", query: "cut=day", refused: "#/query/cut: is day, but the readings are 1 day apart"},
		"serial dates":  {file: "t,y / 45000,1 / 45000.5,2", query: "cut=day", refused: "#/query/time: column \"t\" holds no dates"},
		"off the steps": {file: "t,y / 2025-06-02 00:00,1 / 2025-06-02 08:00,2 / 2025-06-02 16:00,3 / 2025-06-02 16:05,3", query: "cut=day", refused: "row 5 has the time"},
	})
}

func TestYearsOfDaysLeaveOutTheLeapDay(t *testing.T) {
	file := "date,y\n"
	for day := time.Date(2023, 12, 31, 0, 0, 0, 0, time.UTC); day.Year() < 2026; day = day.AddDate(0, 0, 1) {
		file += day.Format("2006-01-02,0102\n")
	}
	reading := mustRead(t, file, "cut=year")
	d := reading.Dataset
	if !slices.Equal(d.IDs, []string{"2024", "2025"}) || !slices.Equal(d.Values.Row(0), d.Values.Row(1)) || d.Values.At(0, 59) != 301 || d.Grid[364] != 365 {
		t.Errorf("ids = %v, day 60 = %v", d.IDs, d.Values.At(0, 59))
	}
	if got := warningsOf(reading); !strings.Contains(got, "29 February") || !strings.Contains(got, `"2023"`) {
		t.Errorf("warnings = %s", got)
	}
}

// parisLines writes the half hours of three days around a change of the clocks, with the values 0, 1, 2, ...
func parisLines(t *testing.T, month time.Month, day int, write func(start time.Time) string) (lines []string) {
	t.Helper()
	paris, err := time.LoadLocation("Europe/Paris")
	if err != nil {
		t.Fatal(err)
	}
	start := time.Date(2025, month, day-1, 0, 0, 0, 0, paris)
	for at := start; at.Before(start.AddDate(0, 0, 3)); at = at.Add(30 * time.Minute) {
		lines = append(lines, fmt.Sprintf("%s,%d", write(at), len(lines)))
	}
	return lines
}

func counting(from, count int) (values []float64) {
	for v := range count {
		values = append(values, float64(from+v))
	}
	return values
}

// In Paris, 30 March 2025 has 46 half hours and 26 October 50. Each must give one curve of 48 points,
// however its times are written, and the next day must still start at its midnight.
func TestClockChanges(t *testing.T) {
	layout := func(layout string) func(time.Time) string {
		return func(at time.Time) string { return at.Format(layout) }
	}
	period := func(at time.Time) string {
		midnight := time.Date(at.Year(), at.Month(), at.Day(), 0, 0, 0, 0, at.Location())
		return fmt.Sprintf("%s,%d", at.Format(time.DateOnly), 1+at.Sub(midnight)/(30*time.Minute))
	}
	end := func(at time.Time) string { return at.Add(30 * time.Minute).Format(time.RFC3339) }
	ways := map[string]struct {
		header, query string
		write         func(time.Time) string
	}{
		"offsets":     {"t,y", "", layout(time.RFC3339)},
		"local":       {"t,y", "zone=Europe/Paris", layout("02.01.2006 15:04")},
		"two columns": {"date,time,y", "zone=Europe/Paris", layout("Jan 2 2006,3:04 PM")},
		"UTC":         {"t,y", "zone=Europe/Paris", func(at time.Time) string { return at.UTC().Format(time.RFC3339) }},
		"periods":     {"date,k,y", "zone=Europe/Paris&time=date,k", period},
		"ends":        {"t,y", "stamp=end", end},
	}
	for _, change := range []struct {
		month time.Month
		day   int
		want  []float64
	}{
		{time.March, 30, slices.Concat(counting(0, 52), []float64{math.NaN(), math.NaN()}, counting(52, 90))},
		{time.October, 26, slices.Concat(counting(0, 52), []float64{53, 54}, counting(56, 90))},
	} {
		for name, way := range ways {
			lines := parisLines(t, change.month, change.day, way.write)
			for _, order := range []string{"oldest first", "newest first"} {
				reading := mustRead(t, way.header+"\n"+strings.Join(lines, "\n"), "cut=day&"+way.query)
				d, day := reading.Dataset, fmt.Sprintf("2025-%02d-%d", change.month, change.day)
				if fmt.Sprint(d.Values.Data) != fmt.Sprint(change.want) || len(d.Grid) != 48 || d.IDs[1] != day {
					t.Errorf("%s, %s, %s: ids %v, values %v", day, name, order, d.IDs, d.Values.Data)
				}
				if len(reading.Warnings) != 1 || !strings.Contains(warningsOf(reading), "the clocks change on "+day+":") {
					t.Errorf("%s, %s, %s: warnings = %s", day, name, order, warningsOf(reading))
				}
				slices.Reverse(lines)
			}
		}
	}
	example{query: "cut=day", refused: "zone"}.check(t, "t,y\n"+strings.Join(parisLines(t, time.October, 26, layout(time.DateTime)), "\n"))
	example{query: "cut=day&time=d,k", refused: "#/query/zone: 2025-03-30 has 46 periods"}.check(t, "d,k,y\n"+strings.Join(parisLines(t, time.March, 30, period), "\n"))
	example{query: "cut=day&time=d,k&zone=UTC", refused: "has period 49"}.check(t, "d,k,y\n"+strings.Join(parisLines(t, time.October, 26, period), "\n"))
}

func TestSeriesFollowsElapsedTime(t *testing.T) {
	lines := parisLines(t, time.October, 26, func(at time.Time) string { return at.Format(time.DateTime) })
	for range 2 {
		d := mustRead(t, "t,y\n"+strings.Join(lines, "\n"), "zone=Europe/Paris").Dataset
		if !slices.Equal(d.Values.Data, counting(0, 146)) || d.Period != 48 ||
			d.Time.Stamps[52] != "2025-10-26T02:00:00+02:00" || d.Time.Stamps[54] != "2025-10-26T02:00:00+01:00" {
			t.Errorf("period %d, times %v, values %v", d.Period, d.Time.Stamps[52:55], d.Values.Data)
		}
		slices.Reverse(lines)
	}
}
