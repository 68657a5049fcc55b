name: kdf-as-stated
description: >-
  The KDF paper's study as it is stated: every learner sees the discretized data, RFn has a tree per
  attribute, and a draw is a difference that is not significant. We read that as a paired
  t-test.
extends: main.yaml
protocol: {repeats: 1}
learners:
  - NB
  - TAN
  - AODE
  - KDB
  - ATAN
  - {learner: RF100, skip: &largest [covertype, poker-hand]}
  - {learner: RFn, skip: *largest}
  - KDBS
  - KDF
metrics: [zero_one_loss]
report:
  - {kind: table, summary: [mean, rank]}
  - {kind: win_draw_loss, layout: triangle, draw: "t_test:0.05"}
