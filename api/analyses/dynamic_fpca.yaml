group: Curves in time
summary: Principal components that use the neighbouring curves too.
description: >-
  Dynamic functional principal components: filters over time whose few outputs rebuild a dependent series better
  than as many ordinary scores. The scores use later curves, so do not forecast with them.
example:
  analysis: dynamic_fpca
  inputs:
    x:
      kind: curves
      grid: [0, 1, 3]
      values: [[1, 2, 4], [2, 3, 3], [3, 5, 4], [2, 4, 6], [1, 2, 5], [0, 2, 2], [1, 1, 3], [3, 4, 3], [4, 5, 6], [2, 5, 5], [1, 3, 4], [0, 1, 2]]
  params: {components: 1}
inputs:
  x: The curves in time order, at least 8.
params:
  type: object
  additionalProperties: false
  properties:
    components:
      description: How many components to keep. If left out, `variance_explained` decides.
      type: integer
      minimum: 1
      maximum: 10000
    variance_explained:
      description: Keep the fewest components that together reach this share of the total variance.
      type: number
      minimum: 0
      exclusiveMinimum: true
      maximum: 1
      default: 0.95
    lags:
      description: >-
        The filters run from lag -L to L. If left out, the least L at which every filter keeps 99% of its
        energy, but at most 60 and a quarter of the curves.
      type: integer
      minimum: 0
      maximum: 1000
    bandwidth:
      description: >-
        The lag at which the weight falls to zero. If left out, the one that best trades bias for variance over
        all frequencies.
      type: number
      minimum: 1
      maximum: 10000
    lag_window:
      description: The shape that weights the covariance at each lag.
      type: string
      enum: [bartlett, parzen]
      default: bartlett
    gaps: {$ref: "#/components/schemas/Gaps"}
result:
  type: object
  required: [grid, mean, components, lags, lag_window, bandwidth, eigenvalues, variance_explained, static_variance_explained, filters, filter_energy, scores, reconstruction_error]
  properties:
    grid: {$ref: "#/components/schemas/Grid"}
    ids: {$ref: "#/components/schemas/Ids"}
    labels: {$ref: "#/components/schemas/Labels"}
    mean:
      description: The mean curve.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [grid]
      x-kind: curves
    components:
      description: The number of components.
      type: integer
    lags:
      description: The lags, in the order of the arrays that go by lag.
      allOf: [{$ref: "#/components/schemas/Integers"}]
      x-axes: [lags]
    lag_window:
      description: The shape of window that was used.
      type: string
    bandwidth:
      description: The bandwidth that was used.
      type: number
    eigenvalues:
      description: Each eigenvalue of the spectral density, integrated over frequency.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [component]
    variance_explained:
      description: Each component's share of the total variance.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [component]
    static_variance_explained:
      description: The shares of as many ordinary principal components.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [component]
    filters:
      description: The function that weights the curve so many steps before.
      allOf: [{$ref: "#/components/schemas/Stack"}]
      x-axes: [component, lags, grid]
    filter_energy:
      description: "The sum of the squared norms of a filter: the share of it that `lags` holds."
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [component]
    scores:
      description: The output of each filter. Curves outside the sample count as the mean.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [ids, component]
      x-kind: series
    reconstruction:
      description: The curves as rebuilt from the scores.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [ids, grid]
      x-kind: curves
      x-bulky: true
    reconstruction_error:
      description: The share of the total variance that the reconstruction misses.
      type: number
