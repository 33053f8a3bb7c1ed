package simulate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/loeve-fda/loeve/internal/dataset"
	"github.com/loeve-fda/loeve/internal/engine"
	"github.com/loeve-fda/loeve/internal/engine/basis"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/fault"
)

// The processes.
const (
	wiener            = "wiener"
	brownianBridge    = "brownian_bridge"
	ornsteinUhlenbeck = "ornstein_uhlenbeck"
	karhunenLoeve     = "karhunen_loeve"
	functionalAR      = "functional_ar"
	functionalMA      = "functional_ma"
	whiteNoise        = "white_noise"
	randomWalk        = "random_walk"
	arima             = "arima"
)

const (
	mostValues = 100_000_000
	mostStates = 2000 // lags times points of a functional autoregression, whose start costs their cube
)

// Params are the parameters of [Analysis].
type Params struct {
	Process        string                    `json:"process"`
	Count          int                       `json:"count"`
	Seed           int64                     `json:"seed"`
	Grid           basis.Grid                `json:"grid"`
	Length         int                       `json:"length"`
	Sigma          float64                   `json:"sigma"`
	Mean           engine.OneOrMany[float64] `json:"mean"`
	Noise          float64                   `json:"noise"`
	Rate           float64                   `json:"rate"`
	Eigenvalues    []float64                 `json:"eigenvalues"`
	Eigenfunctions [][]float64               `json:"eigenfunctions"`
	Basis          *basis.Spec               `json:"basis"`
	Kernels        [][][]float64             `json:"kernels"`
	Innovation     string                    `json:"innovation"`
	AR             []float64                 `json:"ar"`
	MA             []float64                 `json:"ma"`
	Differences    int                       `json:"differences"`
	Drift          float64                   `json:"drift"`
}

var (
	seriesProcesses    = []string{whiteNoise, randomWalk, arima}
	dependentProcesses = []string{functionalAR, functionalMA}
)

func (p Params) isSeries() bool    { return slices.Contains(seriesProcesses, p.Process) }
func (p Params) isDependent() bool { return slices.Contains(dependentProcesses, p.Process) }

// independent returns the process that is drawn independently: the innovation, if there is one.
func (p Params) independent() string {
	if p.isDependent() {
		return p.Innovation
	}
	return p.Process
}

func (p Params) size() (rows, points int) {
	if p.isSeries() {
		return cmp.Or(p.Count, 1), p.Length
	}
	return cmp.Or(p.Count, 100), basis.GridCount(p.Grid, basis.DefaultGridCount)
}

// drawn returns how many values are drawn, those before the start included.
func (p Params) drawn() float64 {
	rows, points := p.size()
	return float64(rows+len(p.Kernels)) * float64(points+len(p.MA))
}

func (p Params) check() error {
	if err := p.checkUse(); err != nil {
		return err
	}
	rows, points := p.size()
	switch {
	case p.drawn() > mostValues+float64(len(p.Kernels)*points+len(p.MA)):
		return fault.Param("count", "asks for %s of %s, but a job draws at most %d values: ask for fewer or shorter rows",
			fault.Count(rows, "row"), fault.Count(points+len(p.MA), "value"), mostValues)
	case len(p.Mean) > 1 && len(p.Mean) != points:
		return fault.Param("mean", "has %d values, but a row has %d: give one for each point, or a single number", len(p.Mean), points)
	case p.isSeries():
		_, err := newAutoregression(p.AR)
		return err
	case p.Grid.List != nil:
		if err := dataset.CheckGrid("#/params/grid", p.Grid.List); err != nil {
			return err
		}
	}
	return cmp.Or(p.checkExpansion(points), p.checkKernels(points))
}

// checkUse refuses a parameter that the process would ignore.
func (p Params) checkUse() error {
	law := p.independent()
	for _, use := range []struct {
		name        string
		given, used bool
		users       string
	}{
		{"grid", p.Grid.Given(), !p.isSeries(), "curves (series take length)"},
		{"length", p.Length != 100, p.isSeries(), "series (curves take grid)"},
		{"drift", p.Drift != 0, p.isSeries(), "series (curves take mean)"},
		{"sigma", p.Sigma != 1, law != karhunenLoeve, "laws without eigenvalues"},
		{"rate", p.Rate != 1, law == ornsteinUhlenbeck, ornsteinUhlenbeck},
		{"eigenvalues", p.Eigenvalues != nil, law == karhunenLoeve, karhunenLoeve},
		{"eigenfunctions", p.Eigenfunctions != nil, law == karhunenLoeve, karhunenLoeve},
		{"basis", p.Basis != nil, law == karhunenLoeve && p.Eigenfunctions == nil, karhunenLoeve + " without eigenfunctions"},
		{"kernels", p.Kernels != nil, p.isDependent(), strings.Join(dependentProcesses, " and ")},
		{"innovation", p.Innovation != wiener, p.isDependent(), strings.Join(dependentProcesses, " and ")},
		{"ar", len(p.AR) > 0, p.Process == arima, arima},
		{"ma", len(p.MA) > 0, p.Process == arima, arima},
		{"differences", p.Differences != 0, p.Process == arima, arima},
	} {
		if use.given && !use.used {
			return fault.Param(use.name, "is only for %s, and would be ignored by %s as it is set here: leave it out, or change the process", use.users, p.Process)
		}
	}
	return nil
}

func (p Params) checkExpansion(points int) error {
	switch terms := len(p.Eigenvalues); {
	case p.independent() != karhunenLoeve:
		return nil
	case terms == 0:
		return fault.Param("eigenvalues", "is required by karhunen_loeve: give the variance of each score, such as [1, 0.5, 0.25]")
	case p.Eigenfunctions != nil && len(p.Eigenfunctions) != terms:
		return fault.Param("eigenfunctions", "has %s, but eigenvalues has %d: give one function for each", fault.Count(len(p.Eigenfunctions), "row"), terms)
	case p.Basis != nil && p.Basis.Size != 0 && p.Basis.Size < terms:
		return fault.Param("basis/size", "is %d, but there are %d eigenvalues: leave it out", p.Basis.Size, terms)
	}
	return cmp.Or(p.Basis.Check(), checkRows("eigenfunctions", p.Eigenfunctions, points))
}

func (p Params) checkKernels(points int) error {
	if p.isDependent() && p.Kernels == nil {
		return fault.Param("kernels", "is required by %s: give a list with one matrix of %d by %[2]d for each lag", p.Process, points)
	}
	for lag, kernel := range p.Kernels {
		name := fmt.Sprintf("kernels/%d", lag)
		if len(kernel) != points {
			return fault.Param(name, "has %s, but the grid has %d points: give one row for each, or set grid", fault.Count(len(kernel), "row"), points)
		}
		if err := checkRows(name, kernel, points); err != nil {
			return err
		}
	}
	if p.Process == functionalAR && len(p.Kernels)*points > mostStates {
		return fault.Param("kernels", "has %s on %d points, but lags times points may be at most %d: use a coarser grid",
			fault.Count(len(p.Kernels), "lag"), points, mostStates)
	}
	return nil
}

func checkRows(name string, rows [][]float64, points int) error {
	if i := slices.IndexFunc(rows, func(row []float64) bool { return len(row) != points }); i >= 0 {
		return fault.Param(fmt.Sprintf("%s/%d", name, i), "has %s, but the grid has %d points: give one value for each, or set grid",
			fault.Count(len(rows[i]), "value"), points)
	}
	return nil
}

func (p Params) memory() float64 {
	rows, points := p.size()
	terms, states := float64(len(p.Eigenvalues)), float64(len(p.Kernels)*points)
	numbers := p.drawn() + terms*float64(rows+len(p.Kernels)+3*points) + states*float64(3*points) + float64(len(p.AR)*len(p.AR))
	switch p.Process {
	case functionalMA:
		numbers += p.drawn()
	case functionalAR:
		numbers += 8*states*states + terms*terms
	}
	if rows > 1 || !p.isSeries() { // the grid, its law and the summary
		numbers += float64(points) * (10 + min(96, float64(rows)/16))
	}
	return 8 * (numbers + linalg.BufferNumbers(float64(rows)+terms+states, float64(points)))
}
