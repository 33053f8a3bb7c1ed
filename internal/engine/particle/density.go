package particle

import (
	"math"

	"github.com/loeve-fda/loeve/internal/engine/linalg"
	"github.com/loeve-fda/loeve/internal/engine/stats"
)

// density adds to logWeights the log-density of the observation x given each state, but for a part
// that is the same for all states, which it returns. It may overwrite work.
type density func(logWeights, states, work []float64, x float64) (common float64)

var logRootTwoPi = math.Log(2*math.Pi) / 2

func (p Params) density() density {
	switch p.Model {
	case "linear_gaussian":
		return gaussian(p.NoiseSD)
	case "student_t":
		return studentT(p.NoiseSD, p.DF)
	case "poisson":
		return poisson
	}
	return volatility
}

func gaussian(sd float64) density {
	return func(logWeights, states, _ []float64, x float64) float64 {
		perSD := 1 / sd
		for i, a := range states {
			z := (x - a) * perSD
			logWeights[i] -= z * z / 2
		}
		return -logRootTwoPi - math.Log(sd)
	}
}

func studentT(scale, df float64) density {
	common := logGamma((df+1)/2) - logGamma(df/2) - math.Log(math.Pi*df)/2 - math.Log(scale)
	return func(logWeights, states, _ []float64, x float64) float64 {
		perUnit := 1 / (scale * math.Sqrt(df))
		for i, a := range states {
			z := (x - a) * perUnit
			logWeights[i] -= (df + 1) / 2 * math.Log(1+z*z)
		}
		return common
	}
}

// volatility is the density of x ~ N(0, exp(a)).
func volatility(logWeights, states, work []float64, x float64) float64 {
	stats.Exponentials(work, states, -1, 2*math.Log(math.Abs(x)))
	linalg.Axpy(-0.5, work, logWeights)
	linalg.Axpy(-0.5, states, logWeights)
	return -logRootTwoPi
}

// poisson is the probability of the count x under the mean exp(a).
func poisson(logWeights, states, work []float64, x float64) float64 {
	stats.Exponentials(work, states, 1, 0)
	linalg.Axpy(-1, work, logWeights)
	linalg.Axpy(x, states, logWeights)
	return -logGamma(x + 1)
}

func logGamma(x float64) float64 {
	value, _ := math.Lgamma(x)
	return value
}
