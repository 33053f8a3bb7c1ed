group: Time series
summary: Values that their neighbours and the season do not predict.
description: >-
  Predicts each value without using it, from the season and a robust line through its neighbours, and
  flags those that are far off. Also returns the series with them replaced.
example:
  analysis: anomalies
  inputs:
    x: {kind: series, values: [[1.1, 1.9, 3.2, 3.9, 5.1, 6.2, 16, 7.8, 9.1, 10.2, 10.9, 12.1, 12.8, 14.2]]}
inputs:
  x: The series, one a row, each with at least 11 observed values.
params:
  type: object
  additionalProperties: false
  properties:
    threshold:
      description: The score beyond which a value is flagged. By default the quantile at 1 - 0.005 / n for n observed values, of Student's t with 0.37 n degrees of freedom if n is under 190, and else of the normal law.
      type: number
      minimum: 0
      exclusiveMinimum: true
    window:
      description: How many neighbours predict each value. By default whichever of 10, 20 and 40 predicts best.
      type: integer
      minimum: 3
      maximum: 500
    period: {$ref: "#/components/schemas/SeriesPeriod"}
result:
  type: object
  required: [series]
  properties:
    time: {$ref: "#/components/schemas/Times"}
    series:
      description: One answer for each row of `x`.
      type: array
      items:
        type: object
        required: [id]
        properties:
          id: {$ref: "#/components/schemas/SeriesId"}
          error: {$ref: "#/components/schemas/Problem"}
          indices:
            description: The positions of the anomalies, from 0.
            allOf: [{$ref: "#/components/schemas/Integers"}]
            x-axes: [anomaly]
          scores:
            description: How far each value is above what was expected, in units of `scale`, or of `phase_scales` if present. Null at gaps.
            allOf: [{$ref: "#/components/schemas/Vector"}]
            x-axes: [time]
            x-kind: series
          expected:
            description: What the other values predict at each time, gaps included.
            allOf: [{$ref: "#/components/schemas/Vector"}]
            x-axes: [time]
            x-kind: series
          cleaned:
            description: The series with `expected` in place of each anomaly.
            allOf: [{$ref: "#/components/schemas/Vector"}]
            x-axes: [time]
            x-kind: series
          scale: {type: number, description: A robust standard deviation of the prediction errors.}
          phase_scales:
            description: The scale at each phase of the season, from position 0. Present only where the size of the errors clearly depends on the phase.
            allOf: [{$ref: "#/components/schemas/Vector"}]
            x-axes: [phase]
          threshold: {type: number, description: The threshold used.}
          window: {type: integer, description: The window used.}
          period: {type: integer, description: "The period used, which is 1 if the series has fewer than four."}
