group: Time series
summary: Seasonal ARIMA models and their forecasts, with orders chosen from the data.
description: >-
  Fits each row by exact maximum likelihood, skipping gaps. The model is a(B) W(B) (x - b'z) = m(B) e, where W takes the
  differences, a(B) = (1 - sum ar B^i)(1 - sum seasonal_ar B^si) and m(B) = (1 + sum ma B^i)(1 + sum seasonal_ma B^si).
  Without `order`, tests choose the differences and a stepwise search by AICc chooses the rest. Long seasons, or several,
  are described by Fourier terms.
example:
  analysis: arima
  inputs:
    x: {kind: series, values: [[12, 15, 14, 17, 16, 19, 21, 20, 23, 22, 26, 25, 27, 30, 29, 33]]}
  params: {horizon: 4}
inputs:
  x: The series, one a row. Each gets its own model.
  new_x: The observations that follow `x`, one row for each of its rows. They are filtered but not fitted, and forecasts start after them.
  covariates: >-
    Variables that help to explain every series, one a row, at most 500, without gaps. Their columns cover `x`, `new_x` and then the horizon.
    With `model`, they start where `new_x` does.
params:
  type: object
  additionalProperties: false
  properties:
    horizon: {$ref: "#/components/schemas/ForecastHorizon"}
    order:
      description: "[p, d, q]: the autoregressive terms, the differences (at most 2) and the moving-average terms. Chosen from the data if left out."
      type: array
      minItems: 3
      maxItems: 3
      items: {type: integer, minimum: 0, maximum: 100}
    seasonal_order:
      description: "[P, D, Q]: the same at multiples of `period`. Zeros if only `order` is given, and chosen from the data if neither is."
      type: array
      minItems: 3
      maxItems: 3
      items: {type: integer, minimum: 0, maximum: 10}
    period: {$ref: "#/components/schemas/SeriesPeriod"}
    level: {$ref: "#/components/schemas/Level"}
    box_cox:
      description: >-
        Models (x^power - 1) / power, or log x at 0, for a positive series whose spread grows with its level. Lower limits then stay
        at or above zero. `auto` chooses the power, from -1 to 2, by Guerrero's method.
      oneOf:
        - {type: number, minimum: -2, maximum: 2}
        - {type: string, enum: [auto]}
    constant:
      description: >-
        Whether to fit the mean (with no difference) or the drift a step (with one); in the `armax` form, an intercept.
        With `order`, true by default if there is no difference. Without, the search decides.
      type: boolean
    fourier:
      description: >-
        Seasons to describe by sines and cosines, such as `[{"period": 24}, {"period": 168}]`. An automatic model does so by default for
        a `period` above 52. An empty list asks for seasonal lags instead.
      type: array
      maxItems: 5
      items:
        type: object
        additionalProperties: false
        required: [period]
        properties:
          period: {type: number, minimum: 2, maximum: 1000000, description: "The length of the season in steps, which need not be whole: 365.25."}
          harmonics: {type: integer, minimum: 1, maximum: 200, description: "How many multiples of the season's frequency, at most half the period. By default BIC chooses up to 50."}
    covariate_form:
      description: >-
        `errors` is a regression with ARIMA errors, so a covariate acts on the same time alone. `armax` is a(B) W(B) x = c + b'z + m(B) e,
        so its effect carries on through the autoregression; it needs `order` and no gaps.
      type: string
      enum: [errors, armax]
      default: errors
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
          order: {$ref: "#/components/schemas/ArimaOrder"}
          seasonal_order: {$ref: "#/components/schemas/ArimaOrder"}
          period: {type: integer, description: The period of `seasonal_order`.}
          constant: {type: boolean, description: Whether the model has a constant.}
          covariate_form: {type: string, description: "How covariates enter: `errors` or `armax`."}
          box_cox: {type: number, nullable: true, description: "The power, or null. Only `fitted`, `forecast`, `lower` and `upper` are transformed back."}
          fourier:
            description: The seasons that Fourier terms describe.
            type: array
            items:
              type: object
              properties:
                period: {type: number, description: The length of the season.}
                harmonics: {type: integer, description: "How many harmonics it has, which is 0 if the data show no such season."}
          coefficients: {$ref: "#/components/schemas/ArimaCoefficients"}
          standard_errors: {$ref: "#/components/schemas/ArimaCoefficients"}
          noise_variance: {type: number, description: "The variance of e, with the divisor `observations`."}
          observations: {type: integer, description: The values in the likelihood. Those that start the model are not counted.}
          log_likelihood: {type: number, nullable: true, description: "The Gaussian log-density of the differenced series, with no Jacobian for `box_cox`. Null for a series without noise."}
          aic: {type: number, nullable: true, description: "-2 `log_likelihood` + 2K, where K counts the coefficients and the variance. Null if that is."}
          aicc: {type: number, nullable: true, description: "`aic` + 2K(K + 1) / (`observations` - K - 1). Null if that is."}
          bic: {type: number, nullable: true, description: "-2 `log_likelihood` + K log `observations`. Null if that is."}
          converged: {type: boolean, description: Whether the search for the greatest likelihood converged.}
          candidates:
            description: The models that an automatic search compared, the best first. Those with a root near the unit circle are left out.
            type: array
            items:
              type: object
              properties:
                order: {$ref: "#/components/schemas/ArimaOrder"}
                seasonal_order: {$ref: "#/components/schemas/ArimaOrder"}
                constant: {type: boolean, description: Whether the model has a constant.}
                aicc: {type: number, description: Lower is better.}
          psi:
            description: The Wold weights, which are the response of the series to one unit of noise, from lag 0.
            allOf: [{$ref: "#/components/schemas/Vector"}]
            x-axes: [lag]
          ljung_box: {$ref: "#/components/schemas/LjungBox"}
          fitted: {$ref: "#/components/schemas/OneStepPredictions"}
          residuals:
            description: The one-step errors, each rescaled to `noise_variance`. Null at gaps and where the model starts.
            allOf: [{$ref: "#/components/schemas/Vector"}]
            x-axes: [time]
            x-kind: series
          forecast: {$ref: "#/components/schemas/SeriesForecast"}
          forecast_standard_error: {$ref: "#/components/schemas/SeriesForecastError"}
          lower: {$ref: "#/components/schemas/SeriesForecastLimit"}
          upper: {$ref: "#/components/schemas/SeriesForecastLimit"}
schemas:
  ForecastHorizon:
    description: >-
      How many steps to forecast; 0 asks for none. By default as far as the inputs that describe the future reach,
      or else two periods and at least 10.
    type: integer
    minimum: 0
    maximum: 100000
    x-with-model: true
  OneStepPredictions:
    description: The prediction of each value from those before it, over `x` and then `new_x`. Null where the model starts.
    allOf: [{$ref: "#/components/schemas/Vector"}]
    x-axes: [time]
    x-kind: series
  SeriesForecast:
    description: The forecast at each lead.
    allOf: [{$ref: "#/components/schemas/Vector"}]
    x-axes: [forecast_time]
    x-kind: series
  SeriesForecastError:
    description: The standard error of each forecast. It includes the noise, and takes the estimated dynamics as known.
    allOf: [{$ref: "#/components/schemas/Vector"}]
    x-axes: [forecast_time]
  SeriesForecastLimit:
    description: One end of the interval that holds the value at each lead, taken singly, with probability `level`.
    allOf: [{$ref: "#/components/schemas/Vector"}]
    x-axes: [forecast_time]
  ArimaOrder:
    description: The numbers of autoregressive terms, differences and moving-average terms.
    allOf: [{$ref: "#/components/schemas/Integers"}]
    x-axes: [part]
  ArimaFactor:
    description: One value for each lag of this factor, from the first. Autoregressive terms enter a(B) with a minus sign, and moving-average terms enter m(B) with a plus.
    allOf: [{$ref: "#/components/schemas/Vector"}]
    x-axes: [lag]
  CovariateCoefficients:
    description: One value for each row of `covariates`.
    allOf: [{$ref: "#/components/schemas/Vector"}]
    x-axes: [covariate]
  ArimaCoefficients:
    description: The estimates, or their standard errors from the observed information, which are null where the likelihood has no peak.
    type: object
    properties:
      ar: {$ref: "#/components/schemas/ArimaFactor"}
      ma: {$ref: "#/components/schemas/ArimaFactor"}
      seasonal_ar: {$ref: "#/components/schemas/ArimaFactor"}
      seasonal_ma: {$ref: "#/components/schemas/ArimaFactor"}
      constant:
        description: The mean if there is no difference, the drift a step if there is one, or the intercept of the `armax` form. Null if the model has none.
        type: number
        nullable: true
      covariates: {$ref: "#/components/schemas/CovariateCoefficients"}
      fourier:
        description: >-
          For each season and harmonic in turn, the cosine's value and then the sine's, with time 0 at the first value. Terms that are zero,
          repeat an earlier season's or vanish under the seasonal difference are left out.
        allOf: [{$ref: "#/components/schemas/Vector"}]
        x-axes: [term]
