name: aiswnb-auc-as-stated
description: >-
  The AISWNB paper's study of AUC with the search as written, and SBC as described. The AUC is Hand
  and Till's. To keep the cost down it uses the main study's samples of letter, mushroom and
  waveform-5000, where the paper states all rows.
extends: main.yaml
learners:
  - {learner: NB, params: &laplace {smoothing: laplace}}
  - {learner: SBC, params: *laplace}
  - {learner: CFSWNB, params: *laplace}
  - {learner: GRWNB, params: *laplace}
  - {learner: MIWNB, params: *laplace}
  - {learner: ReFWNB, params: *laplace}
  - {learner: TreeWNB, params: *laplace}
  - {learner: RMWNB, params: *laplace}
  - {learner: AISWNB, params: {smoothing: laplace, affinity: auc}}
metrics: [auc, auc_declared_pairs]
report:
  - {kind: table, percent: true, marks: AISWNB, summary: [mean, rank]}
  - {kind: win_draw_loss, learner: AISWNB, draw: "corrected_t_test:0.05"}
