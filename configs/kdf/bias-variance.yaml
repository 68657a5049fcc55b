name: kdf-bias-variance
description: >-
  Bias and variance on the 18 largest datasets. The paper gives no protocol; its numbers fit one
  test set and ten training samples, all of 1,000 rows.
extends: main.yaml
datasets: [
  segment, kr-vs-kp, sick, spambase, optdigits, satellite, mushroom, thyroid, sign, nursery,
  magic, adult, shuttle, connect-4, waveform, census-income, covertype, poker-hand,
]
protocol: {kind: bias_variance, repeats: 10, train_size: 1000, test_size: 1000}
learners: [NB, TAN, AODE, KDB, ATAN, KDF]
metrics: [bias, variance]
report:
  - &records {number: Table 4, kind: win_draw_loss, metric: bias, draw: &draw "relative:0.05", layout: triangle}
  - {<<: *records, number: Table 5, metric: variance}
  - {number: Table A2, kind: table, metric: bias}
  - {number: Table A3, kind: table, metric: variance}
  - {number: Figure 12, kind: goal_difference, metric: bias, draw: *draw, learners: [KDB, ATAN, AODE, KDF]}
  - {number: Figure 13, kind: goal_difference, metric: variance, draw: *draw, learners: [KDB, ATAN, KDF]}
