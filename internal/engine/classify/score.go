package classify

import (
	"gonum.org/v1/gonum/floats"

	"github.com/loeve-fda/loeve/internal/array"
)

// Score says how well probabilities matched the true classes.
type Score struct {
	Accuracy float64 `json:"accuracy"`
	Brier    float64 `json:"brier"`
}

// Assessment is a score with its confusion matrix, one row a true class.
type Assessment struct {
	Score
	Confusion array.Matrix `json:"confusion"`
}

// add counts one curve. Call mean after the last.
func (s *Score) add(probabilities []float64, truth int) {
	for g, p := range probabilities {
		if g == truth {
			p--
		}
		s.Brier += p * p
	}
	if floats.MaxIdx(probabilities) == truth {
		s.Accuracy++
	}
}

func (s Score) mean(n int) Score { return Score{s.Accuracy / float64(n), s.Brier / float64(n)} }

func assess(probabilities array.Matrix, truth []int) Assessment {
	a := Assessment{Confusion: array.New(probabilities.Cols, probabilities.Cols)}
	for i, class := range truth {
		a.add(probabilities.Row(i), class)
		a.Confusion.Row(class)[floats.MaxIdx(probabilities.Row(i))]++
	}
	a.Score = a.mean(len(truth))
	return a
}

// mostProbable names each row's most probable class, the earlier in a tie.
func mostProbable(probabilities array.Matrix, classes []string) []string {
	names := make([]string, probabilities.Rows)
	for i := range names {
		names[i] = classes[floats.MaxIdx(probabilities.Row(i))]
	}
	return names
}
