group: Groups of curves
summary: Predict the labels of curves, choosing the classifier by cross-validation.
description: >-
  Linear or quadratic discriminant analysis of principal scores, or nearest neighbours, on the curves or a
  derivative. Whatever is left out is chosen by the least cross-validated Brier score. Classes are in order of
  first appearance in `x`.
example:
  analysis: classify
  inputs:
    x:
      kind: curves
      grid: [0, 1, 2]
      values: [[1, 2, 1], [1, 3, 2], [2, 3, 1], [4, 2, 5], [5, 2, 4], [5, 1, 5]]
      labels: [peak, peak, peak, dip, dip, dip]
    new_x: {kind: curves, grid: [0, 1, 2], values: [[4, 1, 4]]}
inputs:
  x: Curves with `labels`, in 2 to 100 classes of at least 2 curves each.
  new_x: Curves on the grid of `x` to classify. If they have `labels`, the result scores the predictions.
params:
  type: object
  additionalProperties: false
  properties:
    method:
      description: >-
        `lda` gives all classes one covariance, `qda` each its own, and `knn` lets the nearest curves vote.
        `auto` tries all three.
      type: string
      enum: [auto, lda, qda, knn]
      default: auto
    components:
      description: For `lda` and `qda`, the number of principal scores. If left out, 1 to 20 are tried.
      type: integer
      minimum: 1
      maximum: 200
    neighbors:
      description: For `knn`, the number of curves that vote. If left out, the odd numbers to 25 are tried.
      type: integer
      minimum: 1
      maximum: 1000
    derivative:
      description: Classify this derivative of the curves. If left out, 0, 1 and 2 are tried.
      allOf: [{$ref: "#/components/schemas/Derivative"}]
    folds: {$ref: "#/components/schemas/Folds"}
    gaps: {$ref: "#/components/schemas/Gaps"}
result:
  type: object
  required: [classes, method, components, neighbors, derivative]
  properties:
    classes:
      description: The labels, in the order of the columns of probabilities.
      type: array
      items: {type: string}
    method:
      description: The method that was chosen.
      type: string
    components:
      description: Its number of principal scores. Null for `knn`.
      type: integer
      nullable: true
    neighbors:
      description: Its number of neighbours. Null but for `knn`.
      type: integer
      nullable: true
    derivative:
      description: The derivative that it works on.
      type: integer
    ids: {$ref: "#/components/schemas/Ids"}
    labels: {$ref: "#/components/schemas/Labels"}
    folds:
      description: The number of folds.
      type: integer
    cross_validation:
      description: >-
        The chosen classifier on curves of `x` that were held out. Having won among many, it is flattered a
        little.
      type: object
      properties:
        accuracy:
          description: The share of right predictions.
          type: number
        brier:
          description: The mean squared distance of the probabilities from the truth, from 0 to 2.
          type: number
        confusion:
          description: Counts of curves, one row a true class and one column a predicted one.
          allOf: [{$ref: "#/components/schemas/Matrix"}]
          x-axes: [classes, classes]
        probabilities:
          description: Each curve's probability of each class.
          allOf: [{$ref: "#/components/schemas/Matrix"}]
          x-axes: [ids, classes]
          x-kind: series
        predictions:
          description: Each curve's most probable class.
          type: array
          items: {type: string}
          x-axes: [ids]
    candidates:
      description: Every classifier that all folds could fit, with its cross-validated scores.
      type: array
      items:
        type: object
        properties:
          method:
            description: Its method.
            type: string
          components:
            description: Its number of principal scores. Null for `knn`.
            type: integer
            nullable: true
          neighbors:
            description: Its number of neighbours. Null but for `knn`.
            type: integer
            nullable: true
          derivative:
            description: The derivative that it works on.
            type: integer
          accuracy:
            description: The share of right predictions.
            type: number
          brier:
            description: The Brier score, of which the least wins.
            type: number
    new_ids:
      description: The ids of `new_x`.
      allOf: [{$ref: "#/components/schemas/Ids"}]
    probabilities:
      description: Each new curve's probability of each class.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [new_ids, classes]
      x-kind: series
    predictions:
      description: Each new curve's most probable class.
      type: array
      items: {type: string}
      x-axes: [new_ids]
    holdout:
      description: If `new_x` has labels, how well they were predicted.
      type: object
      properties:
        accuracy:
          description: The share of right predictions.
          type: number
        brier:
          description: The mean squared distance of the probabilities from the truth, from 0 to 2.
          type: number
        confusion:
          description: Counts of curves, one row a true class and one column a predicted one.
          allOf: [{$ref: "#/components/schemas/Matrix"}]
          x-axes: [classes, classes]
schemas:
  Folds:
    description: The number of folds of the cross-validation. With fewer curves than this, each is a fold.
    type: integer
    minimum: 2
    maximum: 1000
    default: 10
