# The main comparison of a paper on AODEsr. The other four studies start from this one.
page: ieee
datasets:
  [breast-w, colic, credit-a, diabetes, ecoli, glass, haberman, heart-c, hepatitis, ionosphere,
   sonar, vote]
protocol: {folds: 5, repeats: 2}
metrics: [accuracy]
learners:
  - NB
  - TAN
  - {name: KDB, learner: KDB, tune: {k: [1, 2, 3]}, tune_folds: 3}
  - AODE
  - WANBIA
  - C4.5
  - RF100
  - {name: kNN, learner: kNN, tune: {k: [1, 5, 15]}, tune_folds: 3}
  - Logistic
  - SVM
  - AODEsr
report:
  - {kind: table, percent: true, decimals: 1, spread: sd, marks: AODEsr, summary: [mean, rank]}
  - {kind: critical_difference}
  - {kind: win_draw_loss, learner: AODEsr}
  - {kind: bayesian}
  - {kind: scatter}
  - {kind: trade_off}
