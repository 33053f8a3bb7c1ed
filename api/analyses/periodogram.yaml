group: Time series
summary: The power at each frequency, smoothed, with intervals and the highest peaks.
description: >-
  Shows which cycles make up each series. Frequencies are in radians per observation, and the power is a
  density: its integral from -pi to pi is the variance. Gaps are refused.
example:
  analysis: periodogram
  inputs:
    x: {kind: series, values: [[1, 5, 3, 2, 2, 6, 5, 3, 3, 8, 5, 4, 4, 9, 7, 5]]}
  params: {peaks: 2}
inputs:
  x: The series, one a row, with no gaps.
params:
  type: object
  additionalProperties: false
  properties:
    spans:
      description: >-
        The odd widths of the modified Daniell kernels that smooth the power, one after another. Wider ones give
        narrower intervals and blur the peaks. By default one, near the square root of the length.
      type: array
      minItems: 1
      maxItems: 10
      items: {type: integer, minimum: 3, maximum: 10000001}
    detrend:
      description: What is taken from the series first.
      type: string
      enum: [linear, mean]
      default: linear
    taper:
      description: The share of the series at each end that is brought smoothly to 0, so that strong peaks leak less.
      type: number
      minimum: 0
      maximum: 0.5
      default: 0
    peaks:
      description: How many peaks to list, at most.
      type: integer
      minimum: 0
      maximum: 1000
      default: 5
    level: {$ref: "#/components/schemas/Level"}
result:
  type: object
  required: [series]
  properties:
    series:
      description: One answer for each row of `x`.
      type: array
      items:
        type: object
        required: [id]
        properties:
          id: {$ref: "#/components/schemas/SeriesId"}
          error: {$ref: "#/components/schemas/Problem"}
          frequencies:
            description: 2 pi j / T for j from 1 to T/2.
            allOf: [{$ref: "#/components/schemas/Vector"}]
            x-axes: [frequencies]
          power:
            description: The periodogram.
            allOf: [{$ref: "#/components/schemas/Vector"}]
            x-axes: [frequencies]
          smoothed:
            description: The smoothed periodogram, which estimates the spectral density.
            allOf: [{$ref: "#/components/schemas/Vector"}]
            x-axes: [frequencies]
          lower:
            description: The lower limit of a pointwise interval for the density.
            allOf: [{$ref: "#/components/schemas/Vector"}]
            x-axes: [frequencies]
          upper:
            description: The upper limit.
            allOf: [{$ref: "#/components/schemas/Vector"}]
            x-axes: [frequencies]
          df: {type: number, description: The degrees of freedom of the chi-square distribution behind the intervals.}
          spans:
            description: The spans used.
            allOf: [{$ref: "#/components/schemas/Integers"}]
            x-axes: [kernel]
          peaks:
            description: The highest local maxima of `power`, highest first.
            type: array
            items:
              type: object
              properties:
                frequency: {type: number, description: In radians per observation.}
                period: {type: number, description: "The length of the cycle, in observations."}
                power: {type: number, description: The periodogram there.}
