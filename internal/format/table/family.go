package table

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"github.com/loeve-fda/loeve/internal/format/table/cell"
)

// form is a way of writing the points of a grid: age1.25 has the prefix "age".
type form struct {
	kind           kind
	prefix, suffix string // in lower case
}

// family is the texts that share a form.
type family struct {
	form
	members []member
}

type member struct {
	at     int    // among all the texts
	token  string // without prefix or suffix
	dashed bool   // a minus, or what may be one, stands before the token
}

// familiesOf groups texts by form, in the order first met. A text with two numbers has two forms.
func familiesOf(texts []string) []*family {
	var families []*family
	byForm := map[form]*family{}
	for at, text := range withoutRNames(texts) {
		eachForm(width.Fold.String(text), func(f form, token string, dashed bool) {
			if byForm[f] == nil {
				byForm[f] = &family{form: f}
				families = append(families, byForm[f])
			}
			byForm[f].members = append(byForm[f].members, member{at, token, dashed})
		})
	}
	return families
}

var numberToken = regexp.MustCompile(`\d+(?:[.,:]\d+)*(?:[eE][-+]?\d+)?`)

func eachForm(text string, found func(f form, token string, dashed bool)) {
	var t tally
	t.add([]byte(text))
	if _, _, ok := cell.MonthAndDay([]byte(text)); ok {
		found(form{kind: monthDays}, text, false)
		return
	}
	if t.kind() != words {
		found(form{kind: t.kind()}, text, false)
		return
	}
	const mostNumbers = 4
	for _, span := range numberToken.FindAllStringIndex(text, mostNumbers) {
		token := text[span[0]:span[1]]
		prefix, dashed := cutSign(strings.ToLower(text[:span[0]]))
		f := form{numbers, strings.TrimSpace(prefix), strings.ToLower(strings.TrimSpace(text[span[1]:]))}
		if _, ok := cell.Clock([]byte(token)); ok {
			f.kind = clocks
		} else if !cell.IsNumber([]byte(token)) {
			continue
		}
		found(f, token, dashed)
	}
}

// cutSign takes the sign off the end of a prefix. R writes -18 as X.18.
func cutSign(prefix string) (rest string, dashed bool) {
	if prefix == "x." {
		return "x", true
	}
	for _, minus := range []string{"-", "\u2212"} {
		if rest, found := strings.CutSuffix(prefix, minus); found {
			return rest, true
		}
	}
	return strings.TrimSuffix(prefix, "+"), false
}

var (
	rName  = regexp.MustCompile(`^X[.\d]+$`)
	rDate  = regexp.MustCompile(`^X\d{4}\.\d\d\.\d\d$`)
	rClock = regexp.MustCompile(`^X([012]?\d)\.([0-5]\d)(\.00)?$`)
)

// withoutRNames restores the dates and times that R has made into names: X2025.03.30 and X00.30.
func withoutRNames(texts []string) []string {
	restored, asClocks := slices.Clone(texts), slices.Clone(texts)
	var minutes []float64
	allClocks, sure := true, false
	for at, text := range texts {
		if !strings.HasPrefix(text, "X") || !rName.MatchString(text) {
			continue
		}
		parts := rClock.FindStringSubmatch(text)
		if allClocks = allClocks && parts != nil; rDate.MatchString(text) {
			restored[at] = text[1:]
		} else if parts != nil {
			hour, _ := strconv.Atoi(parts[1])
			minute, _ := strconv.Atoi(parts[2])
			asClocks[at], minutes = parts[1]+":"+parts[2], append(minutes, float64(60*hour+minute))
			sure = sure || parts[3] != "" || len(parts[1]) == 2 && hour < 10
		}
	}
	// X9.30 may be a number, but not if it leads evenly from X9.00 to X10.00.
	if allClocks && (sure || len(minutes) > 2 && evenlySpaced(minutes) && int(minutes[0])/60 != int(minutes[len(minutes)-1])/60) {
		return asClocks
	}
	return restored
}

// names returns the values of the time option that choose a family, the most natural first.
func (f form) names() []string {
	word := map[kind]string{numbers: "numbers", dates: "dates", clocks: "clock", months: "months", monthDays: "days"}[f.kind]
	if f.prefix == "" && f.suffix == "" {
		return []string{word}
	}
	return slices.DeleteFunc([]string{strings.TrimRight(f.prefix, "_. "), f.prefix, f.suffix, f.prefix + "*" + f.suffix},
		func(name string) bool { return name == "" })
}
