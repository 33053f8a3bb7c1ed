group: Time series
summary: Trend, season and remainder, by STL, moving averages or regression.
description: >-
  Splits each series into parts that add, or multiply, to it, and measures how strong the trend and
  the season are. Two full periods are needed. Gaps keep their place.
example:
  analysis: decompose
  inputs:
    x: {kind: series, period: 4, values: [[1, 5, 3, 2, 2, 6, 5, 3, 3, 8, 5, 4, 4, 9, 7, 5]]}
inputs:
  x: The series, one a row.
params:
  type: object
  additionalProperties: false
  properties:
    method:
      description: >-
        `stl` uses loess, and lets the season change slowly. `classical` uses a moving average and a fixed season.
        `regression` fits a polynomial trend and a fixed season.
      type: string
      enum: [stl, classical, regression]
      default: stl
    type:
      description: Whether the parts add or multiply. `multiplicative` suits a season that grows with the level, and takes positive values only.
      type: string
      enum: [additive, multiplicative]
      default: additive
    period: {$ref: "#/components/schemas/SeriesPeriod"}
    robust:
      description: For `stl`, gives outlying values less weight, so that they stay in the remainder.
      type: boolean
      default: false
    seasonal_window:
      description: For `stl`, the odd number of periods over which the season is smoothed. A larger one makes it steadier.
      type: integer
      minimum: 3
      maximum: 100001
      default: 11
    trend_window:
      description: >-
        The number of values over which the trend is smoothed. For `stl` it is odd, and by default the least that is at
        least 1.5 `period` / (1 - 1.5 / `seasonal_window`). For `classical` the default is `period`.
      type: integer
      minimum: 2
      maximum: 10000001
    degree:
      description: For `regression`, the degree of the trend. By default that of 0 to 3 with the least BIC.
      type: integer
      minimum: 0
      maximum: 10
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
          trend:
            description: The slow movement. For `classical`, null where the moving average meets an end or a gap.
            allOf: [{$ref: "#/components/schemas/Vector"}]
            x-axes: [time]
            x-kind: series
          seasonal:
            description: The part that repeats.
            allOf: [{$ref: "#/components/schemas/Vector"}]
            x-axes: [time]
            x-kind: series
          remainder:
            description: What trend and season leave. Null at gaps, and where the trend is.
            allOf: [{$ref: "#/components/schemas/Vector"}]
            x-axes: [time]
            x-kind: series
          weights:
            description: "For `stl`, if it is robust or has gaps: the weight of each value in the last pass, from 0 to 1."
            allOf: [{$ref: "#/components/schemas/Vector"}]
            x-axes: [time]
            x-kind: series
          adjusted:
            description: The series without its season.
            allOf: [{$ref: "#/components/schemas/Vector"}]
            x-axes: [time]
            x-kind: series
          seasonal_pattern:
            description: For `classical` and `regression`, one period of the season, from position 0.
            allOf: [{$ref: "#/components/schemas/Vector"}]
            x-axes: [phase]
          seasonal_strength: {type: number, description: "From 0 to 1: 1 - var(remainder) / var(remainder + seasonal), on logarithms if multiplicative."}
          trend_strength: {type: number, description: The same for the trend.}
          period: {type: integer, description: The period used.}
          seasonal_window: {type: integer, description: The seasonal window used by `stl`.}
          trend_window: {type: integer, description: The trend window used by `stl` or `classical`.}
          degree: {type: integer, description: The degree used by `regression`.}
