group: Time series
summary: The Kalman filter and smoother for a linear model that you state.
description: >-
  Tracks a hidden state a(t) = F a(t-1) + B u(t) + w(t) from observations x(t) = H a(t) + v(t), where w and v are Gaussian noise.
  Any matrix may change with time, any value may be missing, and states may start wholly unknown. Nothing is estimated but the state.
example:
  analysis: kalman
  inputs:
    x: {kind: series, values: [[1.1, 1.9, null, 4.2, 4.8, 6.1]]}
  params:
    transition: [[1, 1], [0, 1]]
    observation: [[1, 0]]
    process_covariance: [[0, 0], [0, 0.01]]
    observation_covariance: [[0.04]]
    horizon: 2
inputs:
  x: The observations. The rows, at most 400, are the components of one vector.
  controls: The known inputs u, one a row, without gaps. Their columns cover `x` and then the horizon.
params:
  type: object
  additionalProperties: false
  required: [transition, observation, process_covariance, observation_covariance]
  properties:
    transition:
      description: F, with a row and a column for each state, at most 400.
      allOf: [{$ref: "#/components/schemas/SystemMatrices"}]
    observation:
      description: H, with a row for each row of `x` and a column for each state.
      allOf: [{$ref: "#/components/schemas/SystemMatrices"}]
    process_covariance:
      description: The covariance of w. It may be singular.
      allOf: [{$ref: "#/components/schemas/SystemMatrices"}]
    observation_covariance:
      description: The covariance of v. It may be singular.
      allOf: [{$ref: "#/components/schemas/SystemMatrices"}]
    control:
      description: B, with a row for each state and a column for each row of `controls`.
      allOf: [{$ref: "#/components/schemas/SystemMatrices"}]
    initial_mean:
      description: The mean of the state at position 0, before the first observation is seen. Zeros if left out.
      type: array
      items: {type: number}
    initial_covariance:
      description: The covariance that goes with `initial_mean`.
      allOf: [{$ref: "#/components/schemas/SystemMatrix"}]
    diffuse:
      description: The states, from 0, that start wholly unknown. By default all if `initial_covariance` is left out, and else none.
      type: array
      uniqueItems: true
      items: {type: integer, minimum: 0, maximum: 399}
    horizon: {$ref: "#/components/schemas/ForecastHorizon"}
    level: {$ref: "#/components/schemas/Level"}
result:
  type: object
  required: [log_likelihood, predicted, filtered, smoothed, innovations, forecast]
  properties:
    ids: {$ref: "#/components/schemas/Ids"}
    labels: {$ref: "#/components/schemas/Labels"}
    time: {$ref: "#/components/schemas/Times"}
    forecast_time: {$ref: "#/components/schemas/Times"}
    log_likelihood: {type: number, description: "The log-density of `x`, with the diffuse states integrated out against a flat density of 1."}
    predicted:
      description: The state given the observations before each time. Null while any state's variance is infinite.
      type: object
      required: [mean]
      properties:
        mean:
          description: One row a state.
          allOf: [{$ref: "#/components/schemas/Matrix"}]
          x-axes: [state, time]
          x-kind: series
        covariance:
          description: One matrix a time.
          allOf: [{$ref: "#/components/schemas/Stack"}]
          x-axes: [time, state, state]
          x-bulky: true
    filtered:
      description: The state given the observations up to each time. Null while any state's variance is infinite.
      type: object
      required: [mean]
      properties:
        mean:
          description: One row a state.
          allOf: [{$ref: "#/components/schemas/Matrix"}]
          x-axes: [state, time]
          x-kind: series
        covariance:
          description: One matrix a time.
          allOf: [{$ref: "#/components/schemas/Stack"}]
          x-axes: [time, state, state]
          x-bulky: true
    smoothed:
      description: The state given all the observations.
      type: object
      required: [mean]
      properties:
        mean:
          description: One row a state.
          allOf: [{$ref: "#/components/schemas/Matrix"}]
          x-axes: [state, time]
          x-kind: series
        covariance:
          description: One matrix a time.
          allOf: [{$ref: "#/components/schemas/Stack"}]
          x-axes: [time, state, state]
          x-bulky: true
    innovations:
      description: Each observation less its prediction. Null where either is.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [ids, time]
      x-kind: series
    forecast:
      description: The forecast of each row of `x` at each lead.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [ids, forecast_time]
      x-kind: series
    forecast_standard_error:
      description: The standard error of each forecast, with the noise v.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [ids, forecast_time]
    lower:
      description: The lower end of the interval that holds each value, taken singly, with probability `level`.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [ids, forecast_time]
    upper:
      description: The upper end of that interval.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [ids, forecast_time]
    forecast_state:
      description: The state at each lead.
      type: object
      required: [mean]
      properties:
        mean:
          description: One row a state.
          allOf: [{$ref: "#/components/schemas/Matrix"}]
          x-axes: [state, forecast_time]
          x-kind: series
        covariance:
          description: One matrix a time.
          allOf: [{$ref: "#/components/schemas/Stack"}]
          x-axes: [forecast_time, state, state]
          x-bulky: true
schemas:
  SystemMatrix:
    description: A list of rows.
    type: array
    minItems: 1
    items: {type: array, minItems: 1, items: {type: number}}
  SystemMatrices:
    description: One matrix for all times, or a list with one for each time of `x` and of the horizon. Those that lead into position 0 are not used.
    oneOf:
      - {$ref: "#/components/schemas/SystemMatrix"}
      - {type: array, minItems: 1, items: {$ref: "#/components/schemas/SystemMatrix"}}
