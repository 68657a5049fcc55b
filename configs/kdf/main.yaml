name: kdf-main
description: >-
  The KDF paper's study as it was run: a draw is a difference of at most 5%, the forests see
  undiscretized data, and RFn has a tree per class. The paper ran one cross-validation.
seed: 1
count_versions_apart: true  # as the paper does
datasets:                     # with the paper's names
  - postoperative
  - zoo
  - promoters
  - echocardiogram
  - lymph                     # Lymphography
  - hepatitis
  - {dataset: autos, drop_absent_classes: false}
  - glass-3                   # Glass-id
  - heart-statlog             # Heart
  - heart-h-2                 # Hungarian
  - heart-c-2                 # Heart disease-c
  - ionosphere
  - house-votes-84
  - chess
  - breast-w-nominal          # Breast cancer-w
  - diabetes                  # Pima-Ind diabetes
  - vehicle
  - {dataset: anneal, drop_absent_classes: false}
  - tic-tac-toe
  - vowel
  - cmc                       # Contraceptive-mc
  - car
  - segment
  - kr-vs-kp
  - sick
  - spambase
  - optdigits
  - satellite
  - mushroom                  # Mushrooms
  - thyroid
  - sign
  - nursery
  - magic
  - adult
  - shuttle
  - connect-4
  - waveform
  - census-income
  - covertype                 # Covtype
  - poker-hand
preprocess:
  missing: impute
  discretize: {method: mdl, fit_on: train}
protocol: {kind: cross_validation, repeats: 5, folds: 10, stratified: false}
learners:
  - NB
  - TAN
  - AODE
  - KDB
  - ATAN
  - &forest {learner: RF100, preprocess: {discretize: none}, skip: [covertype, poker-hand]}
  - {<<: *forest, learner: RFn, params: {one_per: class}}
  - KDBS
  - KDF
metrics: [zero_one_loss, rmse, avg_cmi]
report:
  - {number: Table 1, kind: datasets}
  - {number: Table 2, kind: win_draw_loss, draw: &draw "relative:0.05", pairs: [[KDBS, KDB]]}
  - number: Table 3
    kind: win_draw_loss
    draw: *draw
    layout: triangle
    learners: [NB, TAN, AODE, KDB, ATAN, KDF]
  - {number: Table A1, kind: table, summary: [mean, rank]}
  - {number: Figure 7, kind: scatter, learners: [KDB, KDBS]}
  - {number: Figure 9, kind: goal_difference, draw: *draw, learners: [KDB, ATAN, AODE, KDF]}
  - {number: Figure 11, kind: scatter, learners: [RF100, RFn, KDF]}
  - {kind: critical_difference}
  - {kind: timing}
