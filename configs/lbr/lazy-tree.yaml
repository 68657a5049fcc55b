name: lbr-lazy-tree
description: LBR against LazyTree with the main study's tests of equality, and with LazyDT's default tests.
extends: main.yaml
learners:
  - {learner: LazyTree, name: LazyTree, params: {tests: equal}}
  - {learner: LazyTree, name: LazyTree-not-equal, params: {tests: not_equal}}
  - {learner: LBR, params: {smoothing: m, m: 2, prior_smoothing: laplace}}
metrics: [zero_one_loss]
report:
  - {kind: table, percent: true, decimals: 1, summary: [mean]}
  - {kind: win_draw_loss, learner: LBR, draw: "decimals:3", tails: one}
