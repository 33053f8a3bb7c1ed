group: Time series
summary: Tracks a hidden state under heavy-tailed noise, changing volatility or counts.
description: >-
  A bootstrap particle filter for the hidden state a(t) = `mean` + `persistence` (a(t-1) - `mean`) + `state_sd` w(t),
  with w standard normal. Nothing is estimated: compare settings by `log_likelihood`. Gaps are allowed.
example:
  analysis: particle_filter
  inputs:
    x: {kind: series, values: [[5, 3, 0, 2, 0, 3, 2, 3, 6, 1, 2, 1]]}
  params: {model: poisson, mean: 1, persistence: 0.85, state_sd: 0.22, particles: 1000, seed: 1}
inputs:
  x: The observations, one series a row.
params:
  type: object
  additionalProperties: false
  required: [model, persistence, state_sd]
  properties:
    model:
      description: >-
        How the state a is observed. `linear_gaussian`: x = a + `noise_sd` e, with e standard normal. `student_t`: the same
        with e a t variable. `stochastic_volatility`: x = exp(a/2) e. `poisson`: x is a count with mean exp(a).
      type: string
      enum: [linear_gaussian, student_t, stochastic_volatility, poisson]
    persistence:
      description: The share of the state's distance from `mean` that lasts to the next time. 1 is a random walk.
      type: number
      minimum: -10
      maximum: 10
    state_sd:
      description: The standard deviation of the state's noise.
      type: number
      minimum: 0
      maximum: 1.0e+60
    mean:
      description: The level that the state returns to.
      type: number
      minimum: -1.0e+60
      maximum: 1.0e+60
      default: 0
    noise_sd:
      description: The scale of the observation noise. Required by `linear_gaussian` and `student_t`.
      type: number
      minimum: 0
      exclusiveMinimum: true
      maximum: 1.0e+60
    df:
      description: The degrees of freedom of the noise, which is not rescaled to variance 1. Required by `student_t`.
      type: number
      minimum: 0
      exclusiveMinimum: true
      maximum: 1000000
    initial_mean:
      description: The mean of the state at position 0, before that value is seen. By default `mean`.
      type: number
      minimum: -1.0e+60
      maximum: 1.0e+60
    initial_sd:
      description: Its standard deviation there. By default the stationary one, so required unless `persistence` is between -1 and 1.
      type: number
      minimum: 0
      maximum: 1.0e+60
    particles:
      description: The number of particles. Four times as many halve the Monte Carlo error.
      type: integer
      minimum: 10
      maximum: 1000000
      default: 10000
    resample_below:
      description: The particles are resampled when the effective sample size falls below this share of them.
      type: number
      minimum: 0
      maximum: 1
      default: 0.5
    seed: {$ref: "#/components/schemas/Seed"}
    level: {$ref: "#/components/schemas/Level"}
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
          filtered:
            description: The distribution of the state at each time, given the values up to then.
            type: object
            properties:
              mean:
                description: Its mean.
                allOf: [{$ref: "#/components/schemas/Vector"}]
                x-axes: [time]
                x-kind: series
              sd:
                description: Its standard deviation.
                allOf: [{$ref: "#/components/schemas/Vector"}]
                x-axes: [time]
                x-kind: series
              lower:
                description: Its quantile at (1 - `level`) / 2.
                allOf: [{$ref: "#/components/schemas/Vector"}]
                x-axes: [time]
                x-kind: series
              upper:
                description: Its quantile at (1 + `level`) / 2.
                allOf: [{$ref: "#/components/schemas/Vector"}]
                x-axes: [time]
                x-kind: series
          ess:
            description: The effective sample size, before any resampling. A small one means a rough answer.
            allOf: [{$ref: "#/components/schemas/Vector"}]
            x-axes: [time]
            x-kind: series
          resampled:
            description: Whether the particles were resampled after each time.
            type: array
            items: {type: boolean}
            x-axes: [time]
          log_likelihood: {type: number, description: "A Monte Carlo estimate, with all its constants."}
          initial_mean: {type: number, description: The initial mean used.}
          initial_sd: {type: number, description: The initial standard deviation used.}
