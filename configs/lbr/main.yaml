name: lbr-main
description: The LBR paper's study. All its naive Bayes models use m = 2 and a Laplace prior.
seed: 1
count_versions_apart: true  # as the paper does
datasets:                     # with the paper's names
  - {dataset: anneal, drop_absent_classes: false}  # Annealing processes
  - audiology
  - breast-w                  # Breast cancer (Wisconsin)
  - kr-vs-kp                  # Chess (king-rook-vs-king-pawn)
  - credit-a                  # Credit screening (Australia)
  - echocardiogram
  - {dataset: glass, drop_absent_classes: false}  # Glass identification
  - heart-c-2                 # Heart disease (Cleveland)
  - hepatitis                 # Hepatitis prognosis
  - colic                     # Horse colic
  - vote                      # House votes 84
  - hypothyroid-3163          # Hypothyroid diagnosis
  - iris                      # Iris classification
  - labor                     # Labor negotiations
  - led24                     # LED 24 (noise level = 10%)
  - liver-disorders
  - lung-cancer
  - lymph                     # Lymphography
  - diabetes                  # Pima Indians diabetes
  - postoperative             # Postoperative patient
  - {dataset: primary-tumor, drop_absent_classes: false}
  - promoters                 # Promoter gene sequences
  - solar-flare-c             # Solar flare
  - sonar                     # Sonar classification
  - soybean                   # Soybean large
  - splice                    # Splice junction gene sequences
  - tic-tac-toe               # Tic-Tac-Toe end game
  - wine                      # Wine recognition
  - zoo                       # Zoology
preprocess:
  missing: keep
  discretize: {method: mdl, fit_on: train}
protocol: {kind: cross_validation, repeats: 2, folds: 10, stratified: true}
learners:
  - {learner: NB, params: &shared {smoothing: m, m: 2, prior_smoothing: laplace}}
  - C4.5
  - {learner: BT, params: *shared}
  - {learner: BSEJ, params: *shared}
  - {learner: BSE, params: *shared}
  - {learner: LazyTree, name: LazyTree, params: {tests: equal}}
  - {learner: LBR, params: *shared}
metrics: [zero_one_loss, rmse, rule_length, node_limit_rate]
report:
  - {number: Table 2, kind: datasets}
  - {number: Table 3, kind: table, percent: true, decimals: 1, summary: [mean, rank]}
  - {number: Table 4, kind: table, title: Error rates with standard errors, percent: true, decimals: 1, spread: se}
  - {number: Table 5, kind: ratios, draw: &draw "decimals:3", test: "t_test:0.05:one_tailed", tails: one}
  - {number: Figure 1, kind: paired_curves, learners: [NB, C4.5, LBR]}
  - {number: Figure 2, kind: paired_curves, learners: [BSEJ, BSE, LBR]}
  - {number: Figure 3, kind: paired_curves, learners: [BT, LazyTree, LBR]}
  - {kind: win_draw_loss, learner: LBR, draw: *draw, tails: one}
  - {kind: table, metric: rule_length, learners: [LBR]}
  - {kind: timing}
