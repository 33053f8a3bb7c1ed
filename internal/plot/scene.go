package plot

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/fault"
	"github.com/loeve-fda/loeve/internal/tree"
)

// scene is what a plot draws from. Of many series, the chosen one's fields lie over the result's.
type scene struct {
	node
	params     settings
	inputs     map[string]*dataset.Dataset
	seriesRow  int
	seriesName string // for the title; empty for a lone series without an id
	notes      []string
}

// settings holds the parameters that change how a result is read.
type settings struct {
	Level      float64
	Derivative engine.OneOrMany[int]
	Type       string
	Gap        int
}

// order returns the order of the derivative of curves.
func (p settings) order() int {
	if len(p.Derivative) == 0 {
		return 0
	}
	return p.Derivative[0]
}

func newScene(request Request) (*scene, error) {
	s := &scene{node: node{request.Result}, inputs: request.Inputs}
	if err := json.Unmarshal(request.Params, &s.params); err != nil {
		return nil, fmt.Errorf("reading the job's parameters: %w", err)
	}
	all := s.items("series")
	if all == nil {
		if request.Series != "" {
			return nil, fault.At("#/query/series", "is %s, but this result is not divided into series; leave it out", fault.Quote(request.Series))
		}
		return s, nil
	}
	ids := make([]string, len(all))
	for i, series := range all {
		ids[i] = series.text("id")
	}
	if request.Series != "" {
		if s.seriesRow = slices.Index(ids, request.Series); s.seriesRow < 0 {
			return nil, fault.Unknown("#/query/series", "series", request.Series, ids)
		}
	}
	chosen, id := all[s.seriesRow], ids[s.seriesRow]
	if chosen.has("error") {
		return nil, fault.New(fault.Conflict, "#/query/series", "series %s failed, so it has no plots: %s", fault.Quote(id), chosen.text("error.detail"))
	}
	s.node = withSeries(request.Result, chosen.value)
	if id != strconv.Itoa(s.seriesRow) {
		s.seriesName = id
	} else if len(all) > 1 {
		s.seriesName = "series " + id
	}
	return s, nil
}

func withSeries(result tree.Object, series any) node {
	fields, _ := series.(tree.Object)
	return node{slices.Concat(fields, result)}
}

// note adds a remark under the title, once.
func (s *scene) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(s.notes, text) {
		s.notes = append(s.notes, text)
	}
}

// first returns how many of count things to draw, and says so if that is not all.
func (s *scene) first(most, count int, things string) int {
	if count > most {
		s.note("Showing the first %d of %s %s", most, thousands(count), things)
	}
	return min(most, count)
}

// covering names a band by the job's level: "95% interval".
func (s *scene) covering(what string) string {
	return fmt.Sprintf("%.4g%% %s", 100*s.params.Level, what)
}

// observed returns the chosen series of an input, or nil if the input is gone.
func (s *scene) observed(role string) []float64 {
	x := s.inputs[role]
	if x == nil {
		return nil
	}
	if row := slices.Index(x.IDs, s.text("id")); row >= 0 {
		return x.Values.Row(row)
	}
	return x.Values.Row(s.seriesRow)
}

// analysed returns the rows of x that the result speaks of, in its order, or nil if x is gone.
func (s *scene) analysed() *dataset.Dataset {
	x, ids := s.inputs["x"], s.texts("ids")
	if x == nil {
		s.note("The data have been deleted")
		return nil
	}
	if ids == nil || len(ids) == x.Rows() && (x.IDs == nil || slices.Equal(ids, x.IDs)) {
		return x
	}
	all := make([]string, x.Rows())
	for i := range all {
		all[i] = x.ID(i)
	}
	return x.Pick(placesOf(ids, all))
}

// placesOf returns where each of the ids stands among all, leaving out those that are not there.
func placesOf(ids, all []string) (places []int) {
	index := make(map[string]int, len(all))
	for i, id := range all {
		index[id] = i
	}
	for _, id := range ids {
		if i, found := index[id]; found {
			places = append(places, i)
		}
	}
	return places
}

// id returns the name of a row of the result.
func (s *scene) id(row int) string {
	if id := s.text("ids." + strconv.Itoa(row)); id != "" {
		return id
	}
	return "row " + strconv.Itoa(row)
}

// panelName titles the panel of a row, unless it is alone and has no id.
func (s *scene) panelName(row, rows int) string {
	if rows == 1 && !s.has("ids") {
		return ""
	}
	return s.id(row)
}
