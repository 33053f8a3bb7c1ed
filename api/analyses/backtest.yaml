group: Time series
summary: How well a forecaster would have done, on series or on curves.
description: >-
  Forecasts from each of many past origins, seeing only the values before it and fitting afresh each time,
  and scores the forecasts and their intervals against what followed.
example:
  analysis: backtest
  inputs:
    x: {kind: series, period: 4, values: [[1, 5, 3, 2, 2, 6, 5, 3, 3, 8, 5, 4, 4, 9, 7, 5]]}
  params: {forecaster: {analysis: seasonal_naive}, horizon: 2}
inputs:
  x: The series, one a row; or, for `forecast_curves`, curves in order of time.
  covariates: Variables known ahead, one a row, with a value for each time in `x` and no gaps.
  covariate_curves: For `forecast_curves`, curves known ahead, one for each curve of `x`.
params:
  type: object
  additionalProperties: false
  required: [forecaster]
  properties:
    forecaster:
      description: "What to test, such as `{\"analysis\": \"arima\", \"params\": {\"order\": [1, 1, 0]}}`."
      oneOf:
        - {$ref: "#/components/schemas/NaiveForecaster"}
        - {$ref: "#/components/schemas/ArimaForecaster"}
        - {$ref: "#/components/schemas/StructuralForecaster"}
        - {$ref: "#/components/schemas/CurveForecaster"}
      discriminator:
        propertyName: analysis
        mapping:
          naive: "#/components/schemas/NaiveForecaster"
          seasonal_naive: "#/components/schemas/NaiveForecaster"
          arima: "#/components/schemas/ArimaForecaster"
          structural: "#/components/schemas/StructuralForecaster"
          forecast_curves: "#/components/schemas/CurveForecaster"
    horizon:
      description: How many steps are scored from each origin.
      type: integer
      minimum: 1
      maximum: 10000
      default: 1
    initial:
      description: The first origin, which is the number of values before it. By default half the length.
      type: integer
      minimum: 1
      maximum: 1000000000
    step:
      description: The distance between origins. Each origin is one fit, so a longer step is faster.
      type: integer
      minimum: 1
      maximum: 1000000000
      default: 1
    window:
      description: How many of the latest values the forecaster sees. By default all the past.
      type: integer
      minimum: 1
      maximum: 1000000000
    gap:
      description: How many steps after each origin are forecast but not scored, as when data arrive late.
      type: integer
      minimum: 0
      maximum: 10000
      default: 0
    level: {$ref: "#/components/schemas/Level"}
    period:
      description: >-
        The season by which `mase` is scaled and `seasonal_naive` repeats. `arima` and `structural` take it too, unless they
        have their own. By default the dataset's `period`, or else 1.
      allOf: [{$ref: "#/components/schemas/SeriesPeriod"}]
    gaps: {$ref: "#/components/schemas/Gaps"}
result:
  type: object
  required: [initial, period]
  properties:
    series:
      description: For series, one answer for each row of `x`.
      type: array
      items:
        type: object
        required: [id]
        properties:
          id: {$ref: "#/components/schemas/SeriesId"}
          error: {$ref: "#/components/schemas/Problem"}
          origins:
            description: The origins. Each is the position, from 0, of the first value that its forecaster has not seen.
            allOf: [{$ref: "#/components/schemas/Integers"}]
            x-axes: [origins]
          forecasts:
            description: The forecasts from each origin, of the `horizon` values after the gap.
            allOf: [{$ref: "#/components/schemas/Matrix"}]
            x-axes: [origins, lead]
          errors:
            description: Actual less forecast. Null where either is missing.
            allOf: [{$ref: "#/components/schemas/Matrix"}]
            x-axes: [origins, lead]
          mae:
            description: The mean absolute error at each lead.
            allOf: [{$ref: "#/components/schemas/Vector"}]
            x-axes: [lead]
          rmse:
            description: The root mean square error at each lead.
            allOf: [{$ref: "#/components/schemas/Vector"}]
            x-axes: [lead]
          mase:
            description: The mean of each absolute error over the mean change across one `period` in its own training values.
            allOf: [{$ref: "#/components/schemas/Vector"}]
            x-axes: [lead]
          coverage:
            description: The share of actual values inside their intervals at each lead.
            allOf: [{$ref: "#/components/schemas/Vector"}]
            x-axes: [lead]
          overall: {$ref: "#/components/schemas/BacktestOverall"}
    origins:
      description: For curves, the origins. Each is the position, from 0, of the first value that its forecaster has not seen.
      allOf: [{$ref: "#/components/schemas/Integers"}]
      x-axes: [origins]
    errors:
      description: For curves, the root mean square of actual less forecast over the domain. Null if the fit failed or the curve is more than half missing.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [origins, lead]
    mae:
      description: For curves, the mean absolute error at each lead.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [lead]
    rmse:
      description: For curves, the root mean square error at each lead.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [lead]
    mase:
      description: For curves, the mean of each absolute error over the mean change across one `period` in its own training values.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [lead]
    coverage:
      description: For curves, the share of grid points inside the band at each lead.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [lead]
    overall: {$ref: "#/components/schemas/BacktestOverall"}
    initial: {type: integer, description: The first origin.}
    period: {type: integer, description: The period used for `mase`.}
    time: {$ref: "#/components/schemas/Times"}
schemas:
  NaiveForecaster:
    description: "`naive` repeats the last value, and `seasonal_naive` the last period."
    type: object
    additionalProperties: false
    required: [analysis]
    properties:
      analysis: {type: string, enum: [naive, seasonal_naive], description: The forecaster's name.}
      params:
        description: These forecasters have no parameters.
        type: object
        additionalProperties: false
        properties: {}
  ArimaForecaster:
    description: An ARIMA model. Orders that are left out are chosen afresh at each origin.
    type: object
    additionalProperties: false
    required: [analysis]
    properties:
      analysis: {type: string, enum: [arima], description: The forecaster's name.}
      params:
        description: The parameters of `arima`. The backtest sets `horizon` and `level`.
        allOf: [{$ref: "#/components/schemas/ArimaParams"}]
        default: {}
  StructuralForecaster:
    description: A structural model.
    type: object
    additionalProperties: false
    required: [analysis]
    properties:
      analysis: {type: string, enum: [structural], description: The forecaster's name.}
      params:
        description: The parameters of `structural`. The backtest sets `horizon` and `level`.
        allOf: [{$ref: "#/components/schemas/StructuralParams"}]
        default: {}
  CurveForecaster:
    description: A forecaster of curves.
    type: object
    additionalProperties: false
    required: [analysis]
    properties:
      analysis: {type: string, enum: [forecast_curves], description: The forecaster's name.}
      params:
        description: The parameters of `forecast_curves`. The backtest sets `horizon` and `level`.
        allOf: [{$ref: "#/components/schemas/ForecastCurvesParams"}]
        default: {}
  BacktestOverall:
    description: The scores over all origins and leads. One is null if there is nothing to average.
    type: object
    properties:
      mae: {type: number, nullable: true, description: The mean absolute error.}
      rmse: {type: number, nullable: true, description: The root mean square error.}
      mase: {type: number, nullable: true, description: The mean absolute scaled error.}
      coverage: {type: number, nullable: true, description: The share inside the intervals.}
