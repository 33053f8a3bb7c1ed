package catalogue

import (
	"path"
	"slices"
	"strings"
)

// inDataUnits lists the parameters that a change of unit or origin would have to change too.
var inDataUnits = map[string]string{
	"smooth":          "penalty grid basis/domain basis/knots basis/period",
	"fpca":            "penalty grid basis/domain basis/knots basis/period bandwidth noise_variance",
	"regression":      "penalty",
	"correlation":     "penalty",
	"register":        "max_shift period",
	"structural":      "variances",
	"kalman":          "process_covariance",
	"particle_filter": "state_sd",
}

// exceptions lists what the mathematics does not leave alone, or move in the plain way. Subjects
// are patterns, and the field * stands for the whole result.
var exceptions = []struct{ subjects, changes, fields, reason string }{
	{"arima-* structural-*", "unit", "log_likelihood aic aicc bic", "a log-density moves by the log of the factor"},
	{"arima-box-cox-auto", "unit", "noise_variance residuals forecast_standard_error", "these take the fitted power"},
	{"arima-airline arima-auto-holdout arima-box-cox-auto decompose-stl decompose-*-multiplicative", "origin", "*", "logs and ratios need a true zero"},
	{"unit_root-wwwusage-none", "origin", "adf", "the regression has no constant"},
	{"describe-*", "origin", "norms inner_products", "they are not centred"},
	{"filter-operators", "origin", "values", "they move by the integrals of the kernels"},
	{"*regression-* arima-armax-*", "origin", "intercept constant", "it takes up the offset times the slopes"},
	{"smooth-growth-legendre smooth-weather-fourier", "origin", "coefficients", "only the first moves"},
	{"smooth-mesh-*", "grid unit, grid origin", "*", "the mesh would have to move too"},
	{"classify-*", "order", "classes predictions", "classes are listed as first met"},
	{"classify-phoneme-auto classify-tecator-knn", "order", "cross_validation candidates", "a tied vote or distance goes to the first"},
	{"compare-*", "order", "groups sizes means differences", "groups are listed as first met"},
	{"compare-*", "order", "p_value adjusted_p_value critical_value", "the same seed permutes other curves"},
	{"cluster-*", "order", "*", "the same seed starts from other curves"},
	{"outliers-*", "order", "outliers magnitude_outliers shape_outliers median_index per_label", "these number the rows"},
	{"outliers-example outliers-parallel", "order", "median central fences", "of tied depths the first counts as deeper"},
}

func exemptions(s subject, change string) (fields []string) {
	matches := func(pattern string) bool {
		matched, _ := path.Match(pattern, s.name) // the patterns are well formed
		return matched
	}
	for _, e := range exceptions {
		if slices.ContainsFunc(strings.Fields(e.subjects), matches) && slices.Contains(strings.Split(e.changes, ", "), change) {
			fields = append(fields, strings.Fields(e.fields)...)
		}
	}
	return fields
}
