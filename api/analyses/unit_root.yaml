group: Time series
summary: The ADF and KPSS tests, and how often to difference.
description: >-
  Two tests with opposite nulls. A small ADF p-value says that a series has no unit root; a small KPSS
  p-value says that it is not stationary. Gaps are refused.
example:
  analysis: unit_root
  inputs:
    x: {kind: series, values: [[88, 84, 85, 85, 84, 85, 83, 85, 88, 89, 91, 99, 104, 112, 126, 138, 146, 151, 150, 148]]}
  params: {lags: 1}
inputs:
  x: The series, one a row, with no gaps.
params:
  type: object
  additionalProperties: false
  properties:
    trend:
      description: What a stationary series would vary about. KPSS takes `none` as `constant`.
      type: string
      enum: [none, constant, linear]
      default: constant
    lags:
      description: The lagged differences in the ADF regression. By default the number with the least AIC (AICc under 50 values), up to 12 (T/100)^0.25 and below T/4.
      type: integer
      minimum: 0
      maximum: 1000
    kpss_lags:
      description: The autocovariances in the long-run variance of KPSS. By default 4 (T/100)^0.25, rounded down.
      type: integer
      minimum: 0
      maximum: 50000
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
          adf:
            description: The augmented Dickey-Fuller test, whose null is a unit root.
            type: object
            properties:
              statistic: {type: number, nullable: true, description: The t-ratio of the lagged level. Null if the regression fits exactly.}
              p_value: {type: number, nullable: true, description: "From MacKinnon's approximation, matched to `critical_values` under 50 values."}
              lags: {type: integer, description: The lagged differences in the regression.}
              observations: {type: integer, description: The rows of the regression.}
              critical_values:
                description: The statistic is significant at 1, 5 and 10% if it is below these.
                allOf: [{$ref: "#/components/schemas/Vector"}]
                x-axes: [size]
          kpss:
            description: The KPSS test, whose null is a stationary series.
            type: object
            properties:
              statistic: {type: number, nullable: true, description: Null if the series is exactly the line that it is tested about.}
              p_value: {type: number, nullable: true, description: "Read from a table, and held between 0.01 and 0.1."}
              lags: {type: integer, description: The autocovariances in the long-run variance.}
          differences: {type: integer, description: "How often, at most twice, the series must be differenced for KPSS to accept it at 5%."}
