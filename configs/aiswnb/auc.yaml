name: aiswnb-auc
description: >-
  AISWNB searching for AUC. The paper's table is not of Hand and Till's AUC, but of a form that
  counts every declared pair of classes; both are here.
extends: main.yaml
learners:
  - {learner: NB, params: &laplace {smoothing: laplace}}
  - {learner: SBC, params: {smoothing: laplace, selection: cfs}}
  - {learner: CFSWNB, params: *laplace}
  - {learner: GRWNB, params: *laplace}
  - {learner: MIWNB, params: *laplace}
  - {learner: ReFWNB, params: *laplace}
  - {learner: TreeWNB, params: *laplace}
  - {learner: RMWNB, params: *laplace}
  - {learner: AISWNB, params: {smoothing: laplace, step: 1, holdout: 0, affinity: auc}}
metrics: [auc_declared_pairs, auc]
report:
  - {number: Table 4, kind: table, percent: true, spread: sd, marks: AISWNB, summary: [mean, rank]}
  - {number: Figure 4, kind: scatter, axis: x}
  - {kind: table, metric: auc, percent: true, marks: AISWNB, summary: [mean, rank]}
  - {kind: win_draw_loss, metrics: [auc_declared_pairs, auc], learner: AISWNB, draw: "corrected_t_test:0.05"}
