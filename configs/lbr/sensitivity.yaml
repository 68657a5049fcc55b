name: lbr-sensitivity
description: How firm LBR's records against naive Bayes and its two nearest rivals are.
extends: main.yaml
learners:
  - {learner: NB, params: &shared {smoothing: m, m: 2, prior_smoothing: laplace}}
  - {learner: BT, params: *shared}
  - {learner: BSEJ, params: *shared}
  - {learner: LBR, params: *shared}
metrics: [zero_one_loss]
variants:
  cuts-on-all-rows: {preprocess: {discretize: {fit_on: all}}, report: []}
  ten-bins: {preprocess: {discretize: {method: equal_width, bins: 10}}, report: []}
report:
  - &firmness {kind: sensitivity, pair: [LBR, NB], draw: "decimals:3", tails: one, repeats: 2}
  - {<<: *firmness, pair: [LBR, BT]}
  - {<<: *firmness, pair: [LBR, BSEJ]}
