group: Curves in time
summary: Find where the mean of a series of curves, or the level of a series, shifts.
description: >-
  Binary segmentation with the fully functional CUSUM test of Aue, Rice and Sönmez, which allows for dependence
  in time. The test of the whole series is reported whether or not it is significant. For series, each row is
  answered on its own under `series`.
example:
  analysis: changepoint
  inputs:
    x: {kind: series, values: [[1, 2, 1, 3, 2, 1, 2, 2, 3, 1, 8, 9, 8, 7, 9, 8, 9, 7, 8, 9]]}
  params: {min_size: 5, bandwidth: 2, seed: 1}
inputs:
  x: Curves in time order, or series, whose missing values are skipped.
params:
  type: object
  additionalProperties: false
  properties:
    level: {$ref: "#/components/schemas/Level"}
    max_changes:
      description: Stop after this many changes.
      type: integer
      minimum: 1
      maximum: 1000
      default: 10
    min_size:
      description: The fewest observations between two changes, or between a change and an end.
      type: integer
      minimum: 2
      maximum: 1000000
      default: 10
    lag_window:
      description: >-
        The shape that weights the covariance at each lag. `flat_top` has the least bias, but can give negative
        variances.
      type: string
      enum: [bartlett, parzen, flat_top]
      default: flat_top
    bandwidth:
      description: >-
        The lag at which the weight falls to zero. If left out, it follows the last lag with a clear
        autocorrelation, or the plug-in rule for the other windows.
      type: number
      minimum: 1
      maximum: 10000
    simulations:
      description: How many sets of Brownian bridges to draw for each p-value.
      type: integer
      minimum: 99
      maximum: 1000000
      default: 10000
    seed: {$ref: "#/components/schemas/Seed"}
    gaps: {$ref: "#/components/schemas/Gaps"}
result:
  type: object
  properties:
    changes:
      description: The changes that were found, in time order.
      type: array
      items: {$ref: "#/components/schemas/Change"}
    location:
      description: The likeliest place for one change, significant or not, as the number of observations before it.
      type: integer
    statistic:
      description: The largest `cusum` that leaves `min_size` on each side.
      type: number
    p_value:
      description: Small if the mean changes.
      type: number
    eigenvalues:
      description: The positive eigenvalues of the long-run covariance, largest first.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [component]
    cusum:
      description: The squared norm of the sum of the centred observations up to each one, over their number.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [ids]
    lag_window:
      description: The shape of window that was used.
      type: string
    bandwidth:
      description: The bandwidth that was used.
      type: number
    grid: {$ref: "#/components/schemas/Grid"}
    ids: {$ref: "#/components/schemas/Ids"}
    labels: {$ref: "#/components/schemas/Labels"}
    means:
      description: The mean curve between one change and the next.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [segment, grid]
      x-kind: curves
    time: {$ref: "#/components/schemas/Times"}
    series:
      description: For series, one answer for each row of `x`, in place of the other fields.
      type: array
      items:
        type: object
        required: [id]
        properties:
          id: {$ref: "#/components/schemas/SeriesId"}
          error: {$ref: "#/components/schemas/Problem"}
          changes:
            description: The changes that were found, in time order.
            type: array
            items: {$ref: "#/components/schemas/Change"}
          location:
            description: >-
              The likeliest place for one change, significant or not, as the number of observations before it.
            type: integer
          statistic:
            description: The largest `cusum` that leaves `min_size` on each side.
            type: number
          p_value:
            description: Small if the mean changes.
            type: number
          eigenvalues:
            description: The positive eigenvalues of the long-run covariance, largest first.
            allOf: [{$ref: "#/components/schemas/Vector"}]
            x-axes: [component]
          cusum:
            description: The squared norm of the sum of the centred observations up to each one, over their number.
            allOf: [{$ref: "#/components/schemas/Vector"}]
            x-axes: [time]
          lag_window:
            description: The shape of window that was used.
            type: string
          bandwidth:
            description: The bandwidth that was used.
            type: number
          levels:
            description: The mean between one change and the next.
            allOf: [{$ref: "#/components/schemas/Vector"}]
            x-axes: [segment]
schemas:
  Change:
    description: One shift of the mean.
    type: object
    required: [location, id, statistic, p_value]
    properties:
      location:
        description: The index, from 0, of the first observation after the change.
        type: integer
      id:
        description: The id of that curve or the time of that value, or else its index.
        type: string
      statistic:
        description: That of the test of the stretch that was split here.
        type: number
      p_value:
        description: Of that test. It takes no account of the earlier splits.
        type: number
