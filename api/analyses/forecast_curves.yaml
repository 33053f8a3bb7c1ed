group: Curves in time
summary: Forecast the next curves, with bands.
description: >-
  Forecasts a series of curves by functional autoregression, by a VAR or ARIMA models of its principal scores,
  or by the last or the mean curve; by default, by whichever does best on the last quarter of the data. It can
  use weekdays, covariates and covariate curves, and finish a curve that is partly seen. A later job can apply
  the fit with `model`.
example:
  analysis: forecast_curves
  inputs:
    x:
      kind: curves
      grid: [0, 1, 3]
      values: [[1, 2, 4], [2, 3, 3], [3, 5, 4], [2, 4, 6], [1, 2, 5], [0, 2, 2], [1, 1, 3], [3, 4, 3], [4, 5, 6], [2, 5, 5], [1, 3, 4], [0, 1, 2]]
  params: {horizon: 2}
inputs:
  x: The curves in time order, at least 8.
  new_x: >-
    The curves that follow `x`. Each is forecast from those before it, with no refitting, and `next` looks past
    the last.
  partial: One curve, the next after `x`, with null where it is not yet seen. Not with `new_x`.
  covariates: >-
    Series that are known ahead, one row a variable. They start with `x` and run on for `horizon` steps, or to
    the end of `new_x` if that is later. Give them again with `model`.
  covariate_curves: >-
    Curves that are known ahead, such as forecast temperature, on any grid and for the same times as
    `covariates`.
params:
  type: object
  additionalProperties: false
  properties:
    horizon:
      description: How many curves to forecast.
      type: integer
      minimum: 1
      maximum: 10000
      default: 1
      x-with-model: true
    period:
      description: The length of a cycle whose phases have their own mean curves, such as 7 for weekdays.
      type: integer
      minimum: 1
      maximum: 1000
      default: 1
    method:
      description: >-
        `far` is the functional autoregression. `var` and `arima` model the principal scores, and `arima` suits
        trends. `naive` repeats the last curve and `mean` the mean. `auto` tries all five on the last quarter of
        `x`.
      type: string
      enum: [auto, far, var, arima, naive, mean]
      default: auto
    level: {$ref: "#/components/schemas/Level"}
    band:
      description: >-
        `pointwise` covers each value with probability `level`, and `simultaneous` the whole of each curve.
      type: string
      enum: [pointwise, simultaneous]
      default: pointwise
      x-with-model: true
    transform:
      description: >-
        Model the logarithms or the square roots of the values, which keeps forecasts and bands from going below
        zero.
      type: string
      enum: [none, log, sqrt]
      default: none
    components:
      description: >-
        The principal components to use: of the stacked lags under `far`, of the curves under `var` and `arima`.
        Chosen if left out.
      type: integer
      minimum: 1
      maximum: 1000
    lags:
      description: For `far` and `var`, a list of lags, or a number L for 1 to L. Chosen if left out.
      oneOf:
        - {type: integer, minimum: 1, maximum: 1000}
        - {type: array, minItems: 1, maxItems: 1000, uniqueItems: true, items: {type: integer, minimum: 1, maximum: 10000}}
    covariate_components:
      description: >-
        How many principal scores of `covariate_curves` to use, each with its square. If left out, chosen from 1
        to 5.
      type: integer
      minimum: 1
      maximum: 100
    penalty:
      description: >-
        The ridge penalty of the update from `partial`, as a share of the variance of the errors. If left out,
        chosen by leave-one-out.
      type: number
      minimum: 1.0e-12
      maximum: 1.0e+12
      x-with-model: true
    seed: {$ref: "#/components/schemas/Seed"}
    gaps: {$ref: "#/components/schemas/Gaps"}
result:
  type: object
  required: [method, grid, period, transform, forecast, lower, upper, level, band]
  properties:
    method:
      description: The method that was used.
      type: string
    grid: {$ref: "#/components/schemas/Grid"}
    forecast_time:
      description: >-
        The date of each step ahead, if the ids of `x` are increasing ISO dates, as `cut=day` gives. Without it,
        tables number the steps from 0, as `lead_index`.
      allOf: [{$ref: "#/components/schemas/Times"}]
      x-axes: [forecast_time]
    forecast:
      description: The forecast at each step ahead. Under a `transform` it is a median.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [forecast_time, grid]
      x-kind: curves
    lower:
      description: The lower edge of the band.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [forecast_time, grid]
      x-kind: curves
    upper:
      description: The upper edge of the band.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [forecast_time, grid]
      x-kind: curves
    level:
      description: The probability that the band covers.
      type: number
    band:
      description: Whether that is for each value (`pointwise`) or for a whole curve (`simultaneous`).
      type: string
    components:
      description: The number of principal components, if the method has any.
      type: integer
    lags:
      description: The lags of `far` or `var`. Empty if `var` found no use for the past.
      allOf: [{$ref: "#/components/schemas/Integers"}]
      x-axes: [lags]
    period:
      description: The period that was used.
      type: integer
    transform:
      description: The transform that was used.
      type: string
    covariate_components:
      description: The number of scores of `covariate_curves` that were used.
      type: integer
    ffpe:
      description: The functional final prediction error of `var`.
      type: number
    penalty:
      description: The penalty of the update from `partial`.
      type: number
    candidates:
      description: Under `auto`, the methods that could be fitted.
      type: array
      items:
        type: object
        required: [method, rmse]
        properties:
          method:
            description: The method.
            type: string
          rmse:
            description: >-
              Its root mean square error on the last quarter of `x`, over all steps to `horizon`, on the scale
              of `transform`.
            type: number
    new_ids: {$ref: "#/components/schemas/Ids"}
    predictions:
      description: The one-step forecast of each curve of `new_x`.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [new_ids, grid]
      x-kind: curves
    rmse:
      description: The root mean square error of `predictions`, over the curves and the domain.
      type: number
    coverage:
      description: >-
        The share of the values of `new_x` (of its curves, if `band` is `simultaneous`) inside their one-step
        bands.
      type: number
    next:
      description: >-
        The `horizon` curves after `new_x`, whereas `forecast` follows `x`. Absent if the covariates do not
        reach that far.
      type: object
      required: [forecast, lower, upper]
      properties:
        forecast_time:
          description: The date of each step after `new_x`, if its ids or those of `x` are dates.
          allOf: [{$ref: "#/components/schemas/Times"}]
          x-axes: [forecast_time]
        forecast:
          description: The forecast at each step ahead. Under a `transform` it is a median.
          allOf: [{$ref: "#/components/schemas/Matrix"}]
          x-axes: [forecast_time, grid]
          x-kind: curves
        lower:
          description: The lower edge of the band.
          allOf: [{$ref: "#/components/schemas/Matrix"}]
          x-axes: [forecast_time, grid]
          x-kind: curves
        upper:
          description: The upper edge of the band.
          allOf: [{$ref: "#/components/schemas/Matrix"}]
          x-axes: [forecast_time, grid]
          x-kind: curves
