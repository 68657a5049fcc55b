name: aiswnb-cll
description: AISWNB searching for conditional log-likelihood.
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
  - {learner: AISWNB, params: {smoothing: laplace, step: 1, holdout: 0, affinity: cll}}
metrics: [cll]
report:
  - {kind: table, marks: AISWNB, summary: [mean, rank]}
  - {kind: win_draw_loss, learner: AISWNB, draw: "corrected_t_test:0.05"}
