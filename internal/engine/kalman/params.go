package kalman

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/loeve-fda/loeve/internal/array"
	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/statespace"
	"github.com/loeve-fda/loeve/internal/engine/univariate"
)

// Params are the parameters of [Analysis].
type Params struct {
	Transition        Matrices  `json:"transition"`
	Control           Matrices  `json:"control"`
	Observation       Matrices  `json:"observation"`
	Process           Matrices  `json:"process_covariance"`
	Noise             Matrices  `json:"observation_covariance"`
	InitialMean       []float64 `json:"initial_mean"`
	InitialCovariance Matrices  `json:"initial_covariance"`
	Diffuse           []int     `json:"diffuse"`
	Horizon           *int      `json:"horizon"`
	Level             float64   `json:"level"`
}

// Matrices is a parameter that is written as one matrix, or as a list with one a time. Count is 0 if it was left out.
type Matrices struct {
	array.Stack
	varies, ragged bool
}

// UnmarshalJSON reads either form, in which no list is empty.
func (m *Matrices) UnmarshalJSON(text []byte) error {
	opening := text[:len(text)-len(bytes.TrimLeft(text, "[ \t\r\n"))]
	if m.varies = bytes.Count(opening, []byte("[")) > 2; !m.varies {
		text = slices.Concat([]byte("["), text, []byte("]"))
	}
	var list [][][]float64
	if err := json.Unmarshal(text, &list); err != nil {
		return err
	}
	m.Stack = array.Stack{Count: len(list), Rows: len(list[0]), Cols: len(list[0][0])}
	for _, matrix := range list {
		for _, row := range matrix {
			m.Data, m.ragged = append(m.Data, row...), m.ragged || len(row) != m.Cols || len(matrix) != m.Rows
		}
	}
	return nil
}

func (m Matrices) sparse() []statespace.Sparse {
	list := make([]statespace.Sparse, m.Count)
	for t := range list {
		list[t] = statespace.SparseOf(m.Matrix(t))
	}
	return list
}

// named is a matrix parameter with what is expected of it.
type named struct {
	Matrices
	name, shape string
	rows, cols  int
	covariance  bool
}

func (p Params) matrices(components, controls int) []named {
	k := p.Transition.Rows
	return []named{
		{p.Transition, "transition", "a row and a column for each state", k, k, false},
		{p.Observation, "observation", "a row for each row of x and a column for each state", components, k, false},
		{p.Control, "control", "a row for each state and a column for each row of controls", k, controls, false},
		{p.Process, "process_covariance", "a row and a column for each state", k, k, true},
		{p.Noise, "observation_covariance", "a row and a column for each row of x", components, components, true},
		{p.InitialCovariance, "initial_covariance", "a row and a column for each state", k, k, true},
	}
}

// leads returns the horizon, and refuses controls or lists of matrices that end before it.
func (p Params) leads(length, period, controls int) (int, error) {
	known, pointer := controls, "#/inputs/controls"
	for _, m := range p.matrices(0, 0) {
		if m.varies && (known == 0 || m.Count < known) {
			known, pointer = m.Count, "#/params/"+m.name
		}
	}
	return univariate.Params{Period: period, Horizon: p.Horizon}.Leads(length, known, pointer)
}

func (p Params) model(controls array.Matrix, times int) *statespace.Model {
	k := p.Transition.Rows
	m := &statespace.Model{
		Transition: p.Transition.sparse(), Observation: p.Observation.sparse(), Process: p.Process.Stack, Noise: p.Noise.Stack,
		Mean: make([]float64, k), Covariance: array.New(k, k), Diffuse: p.Diffuse,
	}
	copy(m.Mean, p.InitialMean)
	for i := range k {
		if p.Diffuse == nil && p.InitialCovariance.Count == 0 {
			m.Diffuse = append(m.Diffuse, i)
		}
		for j := 0; j <= i && p.InitialCovariance.Count > 0; j++ {
			if !slices.Contains(m.Diffuse, i) && !slices.Contains(m.Diffuse, j) {
				m.Covariance.Set(i, j, p.InitialCovariance.Data[i*k+j])
				m.Covariance.Set(j, i, p.InitialCovariance.Data[i*k+j])
			}
		}
	}
	if controls.Rows > 0 {
		m.Drive = array.New(times, k)
		byTime := controls.Transpose()
		for t := range times {
			control := p.Control.Matrix(min(t, p.Control.Count-1))
			for i := range k {
				m.Drive.Set(t, i, linalg.Dot(control.Row(i), byTime.Row(t)))
			}
		}
	}
	return m
}
