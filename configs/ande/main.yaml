name: ande-main
description: >-
  The AnDE paper's study as it was run. The paper says three bins of equal frequency, but its
  numbers come from three bins of equal width. TAN's estimates and the columns of splice and tae
  are fitted to them too.
seed: 1
count_versions_apart: true  # as the paper does
datasets:                     # with the paper's names
  - abalone
  - adult
  - {dataset: anneal-orig, drop_absent_classes: false}  # Annealing
  - audiology
  - {dataset: autos, drop_absent_classes: false}  # Auto Imports
  - balance-scale
  - breast-w-nominal          # Breast Cancer (Wisconsin)
  - car                       # Car Evaluation
  - census-income-unweighted  # Census-Income (KDD)
  - connect-4                 # Connect-4 Opening
  - contact-lenses
  - cmc                       # Contraceptive Method Choice
  - covertype
  - credit-a                  # Credit Screening
  - cylinder-bands
  - dermatology
  - echocardiogram
  - credit-g                  # German
  - glass-3                   # Glass Identification
  - haberman                  # Haberman's Survival
  - heart-c-2                 # Heart Disease (Cleveland)
  - hepatitis
  - horse-colic
  - house-votes-84
  - heart-h-2                 # Hungarian
  - hypothyroid               # Hypothyroid (Garavan)
  - ionosphere
  - iris                      # Iris Classification
  - kr-vs-kp                  # King-rook-vs-king-pawn
  - labor                     # Labor negotiations
  - led7                      # LED
  - letter                    # Letter Recognition
  - liver-disorders           # Liver Disorders (Bupa)
  - lung-cancer
  - lymph                     # Lymphography
  - magic                     # MAGIC Gamma Telescope
  - mushroom                  # Mushrooms
  - {dataset: nettalk-phoneme, drop_absent_classes: false}
  - new-thyroid
  - nursery
  - optdigits                 # Optical Digits
  - page-blocks
  - pendigits
  - diabetes                  # Pima Indians Diabetes
  - postoperative             # Postoperative Patient
  - {dataset: primary-tumor, drop_absent_classes: false}
  - promoters                 # Promoter Gene Sequences
  - segment
  - sick                      # Sick-euthyroid
  - sign
  - sonar                     # Sonar Classification
  - spambase                  # SPAM E-mail
  - splice                    # Splice-junction Gene Sequences
  - syncon
  - {dataset: tae-nominal, name: tae}  # Teaching Assistant Evaluation
  - tic-tac-toe               # Tic-Tac-Toe Endgame
  - vehicle
  - volcanoes
  - vowel
  - waveform-5000
  - wine                      # Wine Recognition
  - zoo
preprocess:
  missing: keep
  discretize: {method: equal_width, bins: 3, fit_on: all}
protocol: {kind: bias_variance, repeats: 50, folds: 2}
learners:
  - NB
  - AODE
  - A2DE
  - PA2DE
  - FA2DE
  - {learner: TAN, name: TAN, params: {shrinkage: 5, missing: skip}}
  - MAPLMG
  - RF10
  - RF100
metrics: [zero_one_loss, rmse, bias, variance]
report:
  - {number: Table 1, kind: datasets, order: name}
  - &records
    number: Table 2
    title: AnDE with n = 0, 1 and 2
    kind: win_draw_loss
    metrics: [bias, variance, zero_one_loss, rmse]
    tails: one
    pairs: [[A2DE, AODE], [A2DE, NB], [AODE, NB]]
  - {<<: *records, number: Table 3, title: Against TAN, pairs: [[A2DE, TAN], [AODE, TAN]]}
  - {<<: *records, number: Table 4, title: Against MAPLMG, pairs: [[A2DE, MAPLMG], [AODE, MAPLMG]]}
  - {<<: *records, number: Table 5, title: Against Feating, pairs: [[A2DE, PA2DE], [A2DE, FA2DE]]}
  - &forests
    <<: *records
    number: Table 6
    title: Against random forests
    pairs: [[A2DE, RF10], [A2DE, RF100], [AODE, RF10], [AODE, RF100], [NB, RF10], [NB, RF100]]
  - <<: *forests
    number: Table 7
    title: Against random forests, on the ten largest datasets
    metrics: [zero_one_loss, rmse]
    subset: {largest: 10}
  - {number: Table 8, kind: table, metric: bias, order: rows}
  - {number: Table 9, kind: table, metric: variance, order: rows}
  - {number: Table 10, kind: table, metric: zero_one_loss, order: rows, summary: [mean, rank]}
  - {number: Table 11, kind: table, metric: rmse, order: rows}
  - {number: Table 12, kind: table, metric: train_time, order: rows, per_example: true}
  - {number: Table 13, kind: table, metric: test_time, order: rows, per_example: true}
  - &times {number: Figure 3, kind: timing, per_example: true, learners: [NB, AODE, A2DE]}
  - {<<: *times, number: Figure 4, learners: [AODE, A2DE, TAN], subsets: [all, {fewest_attributes: 10}]}
  - {<<: *times, number: Figure 5, learners: [AODE, A2DE, MAPLMG], subsets: [all, {largest: 10}]}
  - <<: *times
    number: Figure 6
    learners: [AODE, A2DE, RF10, RF100]
    subsets:
      - all
      - {name: 10 largest but census-income, largest: 10, without: census-income-unweighted}
      - {fewest_attributes: 10}
      - {most_attributes: 10}
  - {kind: critical_difference, metric: zero_one_loss}
