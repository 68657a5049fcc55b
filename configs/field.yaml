name: field
description: >-
  Every learner of bayesbench, with the baselines that need no further package, on 73 of the
  catalog's datasets, of up to 20,000 rows. Each learner has its default parameters and prepares its
  own input, within the fold.
seed: 1
datasets: [
  abalone, {dataset: anneal, drop_absent_classes: false},
  {dataset: anneal-orig, drop_absent_classes: false}, audiology,
  {dataset: autos, drop_absent_classes: false}, balance-scale, breast-cancer, breast-w, car, chess,
  cmc, colic, colic-orig, contact-lenses, credit-a, credit-g, cylinder-bands, dermatology, diabetes,
  echocardiogram, ecoli, {dataset: glass, drop_absent_classes: false}, haberman,
  {dataset: heart-c, drop_absent_classes: false}, {dataset: heart-h, drop_absent_classes: false},
  heart-statlog, hepatitis, horse-colic, house-votes-84, hypothyroid, hypothyroid-3163, ionosphere,
  iris, kr-vs-kp, labor, led24, led7, letter, liver-disorders, lung-cancer, lymph, magic, mushroom,
  {dataset: nettalk-phoneme, drop_absent_classes: false}, new-thyroid, nursery, optdigits,
  page-blocks, pendigits, postoperative, {dataset: primary-tumor, drop_absent_classes: false},
  promoters, satellite, segment, sick, sign, solar-flare-c, sonar, soybean, spambase, splice,
  syncon, tae, thyroid, tic-tac-toe, vehicle, volcanoes, vote, vowel, waveform-5000, wdbc, wine,
  zoo,
]
protocol: {kind: cross_validation, repeats: 1, folds: 10, stratified: true}
learners:
  - NB
  - SBC
  - CFSWNB
  - GRWNB
  - MIWNB
  - ReFWNB
  - TreeWNB
  - RMWNB
  - AISWNB
  - WANBIA
  - BSE
  - BSEJ
  - BT
  - LBR
  - AODE
  - AODEsr
  - WAODE
  - MAPLMG
  - SAnDE
  - HNB
  - A2DE
  - PA2DE
  - FA2DE
  - A3DE
  - TAN
  - ATAN
  - KDB
  - KDBS
  - SKDB
  - KDF
  - C4.5
  - LazyTree
  - CIDIM
  - E-CIDIM
  - FE-CIDIM
  - Bagging
  - Boosting
  - RF10
  - RFn
  - RF100
  - Majority
  - OneR
  - GaussianNB
  - kNN
  - Logistic
  - LDA
  - SVM                       # this and LinearSVM give no probabilities, and so have no RMSE
  - LinearSVM
  - CART
  - AdaBoost
  - ExtraTrees
  - MLP
  - HistGB
metrics: [zero_one_loss, rmse]
report:
  - &ranks
    kind: leaderboard
    leave_out: learners
    # One version of each dataset, so that a rank is that of a row of the tables below.
    subset: &distinct
      name: distinct
      without: [
        anneal-orig, colic-orig, heart-statlog, horse-colic, house-votes-84, hypothyroid-3163, led24,
        sick, thyroid,
      ]
  - {<<: *ranks, kind: critical_difference}
  - {<<: *ranks, kind: friedman}
  - {<<: *ranks, kind: critical_difference, metric: rmse}
  - {<<: *ranks, kind: friedman, metric: rmse}
  - {kind: trade_off, subset: *distinct}
  - {kind: table}
  - {kind: table, metric: rmse}
  - {kind: datasets}
