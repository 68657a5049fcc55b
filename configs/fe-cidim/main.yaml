name: fe-cidim-main
description: >-
  The FE-CIDIM paper's comparison of ensembles. It does not say how it discretized, so the five
  nominal datasets are the strict check.
seed: 1
count_versions_apart: true  # as the paper does
datasets:
  - balance-scale
  - breast-cancer             # Cancer
  - car
  - ecoli
  - ionosphere
  - kr-vs-kp
  - mushroom
  - nursery
  - diabetes                  # Pima
  - wdbc
preprocess:
  discretize: {method: equal_width, bins: 5, fit_on: all}
protocol: {kind: cross_validation, repeats: 10, folds: 10, stratified: true}
learners:
  - {name: Bagging-20, learner: Bagging}
  - {name: Boosting-20, learner: Boosting}
  - {name: E-CIDIM-20, learner: E-CIDIM}
  - {name: FE-CIDIM-20, learner: FE-CIDIM}
metrics: [accuracy, leaves]
report:
  - number: Table 6
    kind: table
    metrics: [leaves, accuracy, train_time]
    percent: true
    spread: sd_repeats
    marks: {against: E-CIDIM-20, draw: "t_test:0.05"}
  - {kind: win_draw_loss, metrics: [accuracy, leaves], draw: "t_test:0.05"}
  - {kind: timing}
