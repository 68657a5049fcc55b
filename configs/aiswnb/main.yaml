name: aiswnb-main
description: >-
  The AISWNB paper's study of accuracy, as it seems to have been run: on samples of the three
  largest datasets, with a search that takes full steps and scores on all training rows, and with
  an SBC that selects by correlation.
seed: 1
count_versions_apart: true  # as the paper does
datasets:                     # with the paper's names
  - {dataset: anneal, drop_absent_classes: false}
  - {dataset: anneal-orig, drop_absent_classes: false}
  - audiology
  - {dataset: autos, drop_absent_classes: false}
  - balance-scale
  - breast-cancer
  - breast-w
  - colic
  - colic-orig-with-id        # colic.ORIG
  - credit-a
  - credit-g
  - diabetes
  - {dataset: glass, drop_absent_classes: false}
  - {dataset: heart-c, drop_absent_classes: false}
  - {dataset: heart-h, drop_absent_classes: false}
  - heart-statlog
  - hepatitis
  - hypothyroid
  - ionosphere
  - iris
  - kr-vs-kp
  - labor
  - letter-20pct              # letter
  - lymph
  - mushroom-20pct            # mushroom
  - {dataset: primary-tumor, drop_absent_classes: false}
  - segment
  - sick
  - sonar
  - soybean
  - splice-with-id            # splice
  - vehicle
  - vote
  - vowel
  - waveform-5000-20pct       # waveform-5000
  - zoo-with-id               # zoo
preprocess:
  missing: impute
  discretize: {method: equal_width, bins: 10, fit_on: all}
protocol: {kind: cross_validation, repeats: 10, folds: 10, stratified: true}
learners:
  - {learner: NB, params: &laplace {smoothing: laplace}}
  - {learner: SBC, params: {smoothing: laplace, selection: cfs}}
  - {learner: CFSWNB, params: *laplace}
  - {learner: GRWNB, params: *laplace}
  - {learner: MIWNB, params: *laplace}
  - {learner: ReFWNB, params: *laplace}
  - {learner: TreeWNB, params: *laplace}
  - {learner: RMWNB, params: *laplace}
  - {learner: AISWNB, params: {smoothing: laplace, step: 1, holdout: 0}}
metrics: [accuracy, rmse]
report:
  - {number: Table 2, kind: datasets}
  - {number: Table 3, kind: table, percent: true, spread: sd, marks: AISWNB, summary: [mean, rank]}
  - {number: Figure 3, kind: scatter, axis: x}
  - {kind: win_draw_loss, learner: AISWNB, draw: "corrected_t_test:0.05"}
  - {kind: critical_difference}
  - {kind: timing}
