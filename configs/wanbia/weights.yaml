name: wanbia-weights
description: >-
  The WANBIA paper's comparison of ways to weight naive Bayes, on the datasets of up to 1,000 rows.
  Up to its section 5.9 the paper skips missing values.
extends: main.yaml
datasets: [
  {dataset: anneal, drop_absent_classes: false}, audiology,
  {dataset: autos, drop_absent_classes: false}, balance-scale, breast-w-nominal, chess,
  contact-lenses, credit-a, credit-g, cylinder-bands, dermatology, diabetes, echocardiogram,
  glass-3, haberman, heart-c-2, heart-h-2, hepatitis, horse-colic, house-votes-84, ionosphere, iris,
  labor, led7, liver-disorders, lung-cancer, lymph, new-thyroid, postoperative,
  {dataset: primary-tumor, drop_absent_classes: false}, promoters, sonar, syncon, tae-nominal,
  tic-tac-toe, vehicle, vowel, wine, zoo,
]
preprocess:
  missing: keep
protocol: {repeats: 10}  # the paper ran 20
learners:
  - NB
  - {learner: WANBIA, name: w=0.1, params: {weights: 0.1}}
  - {learner: WANBIA, name: w=0.5, params: {weights: 0.5}}
  - {learner: WANBIA, name: w=0.9, params: {weights: 0.9}}
  - {learner: GRWNB, name: GRW}
  - {learner: TreeWNB, name: MH}
  - {learner: CFSWNB, name: CFS}
  - {learner: SBC, name: SBC-FS}
  - {learner: SBC, name: MH-FS, params: {n_trees: 10, sample_fraction: 0.5, max_depth: 1000}}
  - {learner: WANBIA, name: WANBIA-S, params: {objective: mse, weights: single}}
  - {learner: WANBIA, name: WANBIA-CLL}
  - {learner: WANBIA, name: WANBIA-MSE, params: {objective: mse}}
report:
  - &records
    number: Table 5
    title: Naive Bayes against one fixed weight
    kind: win_draw_loss
    metrics: [bias, variance, zero_one_loss, rmse]
    pairs: [[NB, w=0.1], [NB, w=0.5], [NB, w=0.9]]
  - {<<: *records, number: Table 6, title: The two objectives, pairs: [[WANBIA-CLL, WANBIA-MSE]]}
  - {<<: *records, number: Table 7, title: Against naive Bayes, pairs: [[WANBIA-CLL, NB], [WANBIA-MSE, NB]]}
  - {<<: *records, number: Table 8, title: One learned weight, pairs: [[WANBIA-S, WANBIA-MSE], [WANBIA-S, NB]]}
  - <<: *records
    number: Table 9
    title: Against other weights
    pairs: [[WANBIA-MSE, GRW], [WANBIA-MSE, MH], [WANBIA-MSE, CFS]]
  - {<<: *records, number: Table 10, title: Against selection, pairs: [[WANBIA-MSE, SBC-FS], [WANBIA-MSE, MH-FS]]}
