name: kdf-as-stated
description: >-
  The KDF paper's study as it is stated. Every learner sees the discretized data, RFn has a tree per
  attribute, KDF chooses parents by step 2(e) of Algorithm 2, and no node drops a parent. A draw is
  a difference that is not significant, which we read as a paired t-test. Where the paper is silent,
  as on stratification and smoothing, the study takes our defaults.
seed: 1
count_versions_apart: true  # as the paper does
datasets: [
  postoperative, zoo, promoters, echocardiogram, lymph, hepatitis,
  {dataset: autos, drop_absent_classes: false}, glass-3, heart-statlog, heart-h-2, heart-c-2,
  ionosphere, house-votes-84, chess, breast-w, diabetes, vehicle,
  {dataset: anneal, drop_absent_classes: false}, tic-tac-toe, vowel, cmc, car, segment, kr-vs-kp,
  sick, spambase, optdigits, satellite, mushroom, thyroid, sign, nursery, magic, adult, shuttle,
  connect-4, waveform, census-income, covertype, poker-hand,
]
preprocess:
  missing: impute
  discretize: {method: mdl, fit_on: train}
protocol: {kind: cross_validation, repeats: 1, folds: 10}
learners:
  - NB
  - TAN
  - AODE
  - {learner: KDB, name: KDB, params: {back_off: false}}
  - ATAN
  - {learner: RF100, skip: &largest [covertype, poker-hand]}
  - {learner: RFn, skip: *largest}
  - {learner: KDBS, name: KDBS, params: {back_off: false}}
  - {learner: KDF, name: KDF, params: {parent_rule: ancestors_literal, back_off: false}}
metrics: [zero_one_loss, avg_cmi]
report:
  - {kind: table, summary: [mean, rank]}
  - {kind: win_draw_loss, layout: triangle, draw: "t_test:0.05"}
