group: Time series
summary: Autocorrelations, partial autocorrelations, cross-correlations and the Ljung-Box test.
description: >-
  How each series depends on its own past, and on another series. Gaps are allowed: they count as the
  mean, and the divisor is the number of observed values.
example:
  analysis: acf
  inputs:
    x: {kind: series, values: [[2.4, 2.2, 2.1, 1.5, 2.3, 2.3, 2.5, 2.0, 1.9, 1.7, 2.2, 1.8]]}
  params: {lags: 4}
inputs:
  x: The series, one a row.
  y: One series at the same times as `x`, for cross-correlations.
params:
  type: object
  additionalProperties: false
  properties:
    lags:
      description: The last lag. By default 10 log10(n) or two periods, whichever is more, and at most n - 1, for n observed values.
      type: integer
      minimum: 1
      maximum: 50000
    fitted_parameters:
      description: If `x` holds the residuals of an ARMA model, its number of coefficients, which the Ljung-Box test allows for.
      type: integer
      minimum: 0
      maximum: 50000
      default: 0
    period: {$ref: "#/components/schemas/SeriesPeriod"}
    level: {$ref: "#/components/schemas/Level"}
result:
  type: object
  required: [series]
  properties:
    series:
      description: One answer for each row of `x`.
      type: array
      items:
        type: object
        required: [id]
        properties:
          id: {$ref: "#/components/schemas/SeriesId"}
          error: {$ref: "#/components/schemas/Problem"}
          lags: {type: integer, description: The last lag.}
          mean: {type: number, description: The mean of the observed values.}
          autocovariance:
            description: At lags 0 to `lags`, with the divisor n.
            allOf: [{$ref: "#/components/schemas/Vector"}]
            x-axes: [lag]
          acf:
            description: The autocorrelations at lags 0 to `lags`.
            allOf: [{$ref: "#/components/schemas/Vector"}]
            x-axes: [lag]
          pacf:
            description: The partial autocorrelations at lags 0 to `lags`. The first is 1.
            allOf: [{$ref: "#/components/schemas/Vector"}]
            x-axes: [lag]
          bound: {type: number, description: "A correlation of white noise lies between -`bound` and `bound` with probability `level`."}
          ljung_box: {$ref: "#/components/schemas/LjungBox"}
          cross_correlation:
            description: The correlation of x at t + h with y at t, for h from -`lags` to `lags`. A peak at a negative h means that `x` leads.
            allOf: [{$ref: "#/components/schemas/Vector"}]
            x-axes: [signed_lag]
schemas:
  SeriesId:
    description: The row's id, or else its number from 0.
    type: string
  SeriesPeriod:
    description: The number of values in one season, such as 12 for months. By default the dataset's `period`, or else 1, which means no season.
    type: integer
    minimum: 1
    maximum: 1000000
  LjungBox:
    description: A test that no autocorrelation is left. A small `p_value` says that some is. Null if the values tested are too few or constant.
    type: object
    nullable: true
    required: [lags, df, statistic, p_value]
    properties:
      lags: {type: integer, description: How many autocorrelations the test sums.}
      df: {type: integer, description: "The degrees of freedom: `lags` less the fitted ARMA coefficients."}
      statistic: {type: number, description: "n (n + 2) times the sum of r(h)^2 / (n - h)."}
      p_value: {type: number, description: From the chi-square distribution.}
