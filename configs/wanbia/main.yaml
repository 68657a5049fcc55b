name: wanbia-main
description: >-
  The WANBIA paper's comparison with other classifiers, as it was run. The paper does not say on
  which rows it fitted the MDL cuts. Its numbers fit all rows, which shows every learner the test
  rows' classes.
seed: 1
count_versions_apart: true  # as the paper does
datasets:               # with the paper's names
  - abalone
  - {dataset: anneal, drop_absent_classes: false}
  - audiology           # Audio
  - {dataset: autos, drop_absent_classes: false}
  - balance-scale
  - breast-w-nominal    # Bcw
  - car
  - chess
  - cmc
  - contact-lenses
  - credit-a            # Crx
  - credit-g            # German
  - cylinder-bands
  - dermatology
  - diabetes            # Pid
  - echocardiogram
  - glass-3
  - haberman
  - heart-c-2           # Cleveland
  - heart-h-2           # Hungarian
  - hepatitis
  - horse-colic
  - house-votes-84
  - hypothyroid         # Hypo
  - ionosphere
  - iris
  - kr-vs-kp
  - labor
  - led7                # Led
  - liver-disorders     # Bupa
  - lung-cancer
  - lymph               # Lyn
  - magic
  - mushroom            # Mush
  - {dataset: nettalk-phoneme, drop_absent_classes: false}  # Phoneme
  - new-thyroid
  - nursery
  - page-blocks
  - pendigits
  - postoperative
  - {dataset: primary-tumor, drop_absent_classes: false}  # Ptn
  - promoters
  - satellite
  - segment
  - shuttle
  - sick
  - sign
  - sonar
  - spambase
  - splice              # Splice-c4.5
  - syncon
  - tae-nominal         # Tae
  - tic-tac-toe         # Ttt
  - vehicle
  - volcanoes
  - vowel
  - waveform-5000
  - wine
  - zoo
preprocess:
  missing: category
  discretize: {method: mdl, fit_on: all}
protocol: {kind: bias_variance, repeats: 20, folds: 2}
learners:
  - NB
  - AODE                # A1DE
  - {learner: TAN, name: TAN, params: {shrinkage: 5}}
  - RF100
  - name: LR
    learner: sklearn.linear_model:LogisticRegression
    params: {C: 1.0e+30, max_iter: 1000}  # no penalty
    skip: [nettalk-phoneme, pendigits, satellite, shuttle]
  - name: LR-Reg
    learner: sklearn.linear_model:LogisticRegression
    params: {max_iter: 1000}
    # The paper's penalties of 1e-6 to 1e6. scikit-learn's C is 1 / (2 × the penalty).
    tune: {C: [5e5, 5e4, 5e3, 500, 50, 5, 0.5, 0.05, 5e-3, 5e-4, 5e-5, 5e-6, 5e-7]}
    tune_folds: 3
    # All but nine of the ten smallest datasets.
    skip: [
      abalone, anneal, audiology, autos, balance-scale, breast-w-nominal, car, chess, cmc,
      contact-lenses, credit-a, credit-g, cylinder-bands, dermatology, diabetes, glass-3,
      haberman, heart-c-2, heart-h-2, hepatitis, horse-colic, house-votes-84, hypothyroid,
      ionosphere, kr-vs-kp, led7, liver-disorders, magic, mushroom, nettalk-phoneme, new-thyroid,
      nursery, page-blocks, pendigits, primary-tumor, satellite, segment, shuttle, sick, sign,
      sonar, spambase, splice, syncon, tic-tac-toe, vehicle, volcanoes, vowel, waveform-5000,
      wine,
    ]
  - {learner: WANBIA, name: WANBIA-CLL}
  - {learner: WANBIA, name: WANBIA-MSE, params: {objective: mse}}
metrics: [zero_one_loss, rmse, bias, variance]
report:
  - {number: Table 4, kind: datasets, order: name}
  - &parts
    number: Table 12
    title: Bias and variance against TAN and AODE
    kind: win_draw_loss
    metrics: [bias, variance]
    pairs: [[WANBIA-MSE, TAN], [WANBIA-MSE, AODE]]
  - &errors
    number: Table 13
    title: Against TAN
    kind: win_draw_loss
    metrics: [zero_one_loss, rmse]
    pairs: [[WANBIA-MSE, TAN]]
  - {<<: *errors, number: Table 14, title: Against AODE, pairs: [[WANBIA-MSE, AODE]]}
  - {<<: *parts, number: Table 15, title: Bias and variance against a forest, pairs: [[WANBIA-MSE, RF100]]}
  - {<<: *errors, number: Table 16, title: Against a forest, pairs: [[WANBIA-MSE, RF100]]}
  - <<: *parts
    number: Table 17
    title: Bias and variance against logistic regression
    pairs: [[WANBIA-MSE, LR], [WANBIA-MSE, LR-Reg]]
  - {<<: *errors, number: Table 18, title: Against logistic regression, pairs: [[WANBIA-MSE, LR]]}
  - {<<: *errors, number: Table 19, title: Against regularized logistic regression, pairs: [[WANBIA-MSE, LR-Reg]]}
  - {number: Table 20, kind: table, metric: zero_one_loss}
  - {number: Table 21, kind: table, metric: rmse}
  - {number: Table 22, kind: table, metric: bias}
  - {number: Table 23, kind: table, metric: variance}
  - {number: Table 24, kind: table, metric: train_time}
  - {number: Table 25, kind: table, metric: test_time}
