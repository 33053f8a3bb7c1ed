group: Time series
summary: A series as a changing level, slope, season and cycle, with forecasts.
description: >-
  Fits x = level + seasonal + cycle + b'z + irregular to each row, where each part drifts by Gaussian noise of its own. The variances
  maximise the exact diffuse likelihood, and the Kalman smoother gives each part with its standard error. Gaps are skipped.
example:
  analysis: structural
  inputs:
    x: {kind: series, period: 4, values: [[12, 18, 15, 9, 14, 19, 17, 10, 15, 22, 18, 13, 18, 23, 19, 15, 19, 26, 22, 16]]}
  params: {horizon: 4}
inputs:
  x: The series, one a row. Each gets its own model.
  new_x: The observations that follow `x`, one row for each of its rows. They update the parts and coefficients but not the variances, and forecasts start after them.
  covariates: >-
    Variables that help to explain every series, one a row, at most 500, without gaps. Their columns cover `x`, `new_x` and then the horizon.
    With `model`, they start where `new_x` does.
params:
  type: object
  additionalProperties: false
  properties:
    horizon: {$ref: "#/components/schemas/ForecastHorizon"}
    trend:
      description: "`level` is a random walk. `linear` adds to it a slope, which is a random walk too."
      type: string
      enum: [linear, level]
      default: linear
    seasonal:
      description: >-
        `dummy` lets the effects of any whole period add up to noise. `trigonometric` lets each harmonic drift, which changes the season more
        smoothly. By default `dummy` if there is a period, which may be at most 400.
      type: string
      enum: [dummy, trigonometric, none]
    period: {$ref: "#/components/schemas/SeriesPeriod"}
    cycle:
      description: Whether to add a damped stochastic cycle, whose period need not be known.
      type: boolean
      default: false
    level: {$ref: "#/components/schemas/Level"}
    variances: {$ref: "#/components/schemas/PartVariances"}
    cycle_period:
      description: Fixes the period of the cycle, in steps. Estimated if left out.
      type: number
      minimum: 2
      exclusiveMinimum: true
      maximum: 100000000
    cycle_damping:
      description: Fixes the factor by which the cycle shrinks at each step. Estimated if left out.
      type: number
      minimum: 0
      exclusiveMinimum: true
      maximum: 1
      exclusiveMaximum: true
result:
  type: object
  required: [series]
  properties:
    time: {$ref: "#/components/schemas/Times"}
    forecast_time: {$ref: "#/components/schemas/Times"}
    series:
      description: One answer for each row of `x`.
      type: array
      items:
        type: object
        required: [id]
        properties:
          id: {$ref: "#/components/schemas/SeriesId"}
          error: {$ref: "#/components/schemas/Problem"}
          trend: {type: string, description: The kind of trend.}
          seasonal: {type: string, description: The kind of season.}
          period: {type: integer, description: The period of the season.}
          variances: {$ref: "#/components/schemas/PartVariances"}
          cycle_period: {type: number, description: "The period of the cycle, in steps."}
          cycle_damping: {type: number, description: The factor by which the cycle shrinks at each step.}
          converged: {type: boolean, description: Whether the search for the greatest likelihood converged.}
          log_likelihood:
            description: With the starting level, slope and season and the coefficients integrated out. It cannot compare models that differ in those; `backtest` can. Null for a series without noise.
            type: number
            nullable: true
          coefficients: {$ref: "#/components/schemas/StructuralCoefficients"}
          standard_errors: {$ref: "#/components/schemas/StructuralCoefficients"}
          components: {$ref: "#/components/schemas/StructuralParts"}
          component_standard_errors: {$ref: "#/components/schemas/StructuralParts"}
          ljung_box: {$ref: "#/components/schemas/LjungBox"}
          fitted: {$ref: "#/components/schemas/OneStepPredictions"}
          residuals:
            description: The one-step errors over their standard deviations. Null at gaps and where the model starts.
            allOf: [{$ref: "#/components/schemas/Vector"}]
            x-axes: [time]
            x-kind: series
          forecast: {$ref: "#/components/schemas/SeriesForecast"}
          forecast_standard_error: {$ref: "#/components/schemas/SeriesForecastError"}
          lower: {$ref: "#/components/schemas/SeriesForecastLimit"}
          upper: {$ref: "#/components/schemas/SeriesForecastLimit"}
schemas:
  PartVariances:
    description: The variance of each part's noise. In a request, those given are fixed and the rest are estimated.
    type: object
    additionalProperties: false
    properties:
      irregular: {type: number, minimum: 0, maximum: 1.0e+130, description: Of the noise on each value.}
      level: {type: number, minimum: 0, maximum: 1.0e+130, description: Of the level's steps. 0 gives a smooth trend.}
      slope: {type: number, minimum: 0, maximum: 1.0e+130, description: Of the slope's steps. 0 gives a constant drift.}
      seasonal: {type: number, minimum: 0, maximum: 1.0e+130, description: Of the season's changes. 0 gives a fixed pattern.}
      cycle: {type: number, minimum: 0, maximum: 1.0e+130, description: Of the shocks that keep the cycle going.}
  StructuralCoefficients:
    description: The estimates of the regression, or their standard errors.
    type: object
    properties:
      covariates: {$ref: "#/components/schemas/CovariateCoefficients"}
  StructuralPart:
    description: One value a time, given all the data.
    allOf: [{$ref: "#/components/schemas/Vector"}]
    x-axes: [time]
    x-kind: series
  StructuralParts:
    description: >-
      The parts that the model has, or their standard errors. All but `slope` add up to the series. Left out for a series
      without noise, where nothing is estimated.
    type: object
    properties:
      level: {$ref: "#/components/schemas/StructuralPart"}
      slope: {$ref: "#/components/schemas/StructuralPart"}
      seasonal: {$ref: "#/components/schemas/StructuralPart"}
      cycle: {$ref: "#/components/schemas/StructuralPart"}
      regression: {$ref: "#/components/schemas/StructuralPart"}
      irregular: {$ref: "#/components/schemas/StructuralPart"}
