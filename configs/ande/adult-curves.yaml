name: ande-adult-curves
description: Learning curves of NB to A3DE on Adult, with Laplace's estimate, which fits Figure 2.
seed: 1
datasets: [adult]
preprocess:
  discretize: {method: equal_frequency, bins: 3, fit_on: all}
protocol:
  kind: learning_curve
  sizes: [23, 46, 92, 184, 368, 736, 1472, 2944, 5888, 11776, 23552, 47104]
  test_size: 1000
  repeats: 50
learners:
  - {learner: NB, name: NB, params: &laplace {smoothing: laplace}}
  - {learner: AODE, name: AODE, params: *laplace}
  - {learner: A2DE, name: A2DE, params: *laplace}
  - {learner: A3DE, name: A3DE, params: *laplace}
metrics: [zero_one_loss, rmse]
report:
  - {number: Figure 2, kind: learning_curve, metrics: [zero_one_loss, rmse]}
  - {kind: table, metric: zero_one_loss}
  - {kind: table, metric: rmse}
