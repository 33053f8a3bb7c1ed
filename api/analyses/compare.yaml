group: Groups of curves
summary: Test whether groups of curves differ in mean or covariance, and show where.
description: >-
  Permutation tests of the mean curves, overall and at each point, which allow for unequal sizes and spreads;
  pointwise and simultaneous bands for each difference of two means; and a permutation test of the covariances.
  Groups are in order of first appearance.
example:
  analysis: compare
  inputs:
    x:
      kind: curves
      grid: [0, 1, 2]
      values: [[1, 2, 1], [2, 4, 2], [0, 3, 2], [1, 3, 0], [2, 6, 5], [1, 7, 4], [0, 5, 6], [2, 8, 6]]
      labels: [control, control, control, control, treated, treated, treated, treated]
inputs:
  x: Curves with `labels`, in 2 to 20 groups of at least 2 curves each.
params:
  type: object
  additionalProperties: false
  properties:
    level: {$ref: "#/components/schemas/Level"}
    permutations:
      description: >-
        The number of shuffles, and of draws for the simultaneous bands. No p-value is below 1 / (this + 1).
      type: integer
      minimum: 1
      maximum: 1000000
      default: 9999
    components:
      description: >-
        The principal scores whose covariances are compared. If left out, the fewest that explain 95% of the
        variance within groups, but fewer than the smallest group has curves.
      type: integer
      minimum: 1
      maximum: 1000
    seed: {$ref: "#/components/schemas/Seed"}
    gaps: {$ref: "#/components/schemas/Gaps"}
result:
  type: object
  required: [grid, groups, sizes, means, mean_test, pointwise_test, covariance_test, differences, critical_value]
  properties:
    grid: {$ref: "#/components/schemas/Grid"}
    groups:
      description: The labels.
      type: array
      items: {type: string}
    sizes:
      description: The number of curves in each group.
      allOf: [{$ref: "#/components/schemas/Integers"}]
      x-axes: [groups]
    means:
      description: The mean curve of each group.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [groups, grid]
      x-kind: curves
    mean_test:
      description: Whether the mean curves differ anywhere.
      type: object
      properties:
        statistic:
          description: The integrated spread between the groups, over that within them.
          type: number
        p_value:
          description: Its permutation p-value.
          type: number
    pointwise_test:
      description: Whether the means differ at each point. Null where the curves of each group agree exactly.
      type: object
      properties:
        statistic:
          description: The Brown-Forsythe F, which for two groups is the square of Welch's t.
          allOf: [{$ref: "#/components/schemas/Vector"}]
          x-axes: [grid]
          x-kind: curves
        p_value:
          description: The permutation p-value of each point by itself.
          allOf: [{$ref: "#/components/schemas/Vector"}]
          x-axes: [grid]
          x-kind: curves
        adjusted_p_value:
          description: The p-value that allows for looking at every point. It says where the means differ.
          allOf: [{$ref: "#/components/schemas/Vector"}]
          x-axes: [grid]
          x-kind: curves
    covariance_test:
      description: Whether the groups vary alike about their means.
      type: object
      properties:
        components:
          description: The number of principal scores compared.
          type: integer
        statistic:
          description: The distance of the groups' covariances from the pooled one.
          type: number
        p_value:
          description: Its permutation p-value, the one to quote.
          type: number
        df:
          description: The degrees of freedom of its chi-squared law.
          type: integer
        asymptotic_p_value:
          description: The tail of that law, which holds only for large Gaussian samples.
          type: number
    differences:
      description: The difference of the means for each pair of groups, the earlier less the later.
      type: array
      items:
        type: object
        properties:
          groups: {description: The two labels., type: array, items: {type: string}}
          estimate:
            description: The difference.
            allOf: [{$ref: "#/components/schemas/Vector"}]
            x-axes: [grid]
            x-kind: curves
          standard_error:
            description: Its standard error, with each group's own variance.
            allOf: [{$ref: "#/components/schemas/Vector"}]
            x-axes: [grid]
            x-kind: curves
          pointwise:
            description: Welch's interval at each point.
            allOf: [{$ref: "#/components/schemas/Envelope"}]
          simultaneous:
            description: A band that holds at all points and for all pairs at once.
            allOf: [{$ref: "#/components/schemas/Envelope"}]
    critical_value:
      description: >-
        The standard errors to each side of a simultaneous band. Null if the groups are too small to bound it.
      type: number
      nullable: true
    level:
      description: The coverage of the bands.
      type: number
    permutations:
      description: The number of shuffles.
      type: integer
    seed:
      description: The seed that repeats this result.
      type: integer
