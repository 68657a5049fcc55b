name: aiswnb-cll-as-stated
description: >-
  The AISWNB paper's study of conditional log-likelihood as it is stated: on all rows, with the
  search as written, and with SBC as described.
extends: as-stated.yaml
learners:
  - NB
  - SBC
  - TreeWNB
  - RMWNB
  - {learner: AISWNB, params: {threshold: 0.001, affinity: cll}}
metrics: [cll]
report:
  - {kind: table, marks: AISWNB, summary: [mean, rank]}
  - {kind: win_draw_loss, learner: AISWNB, draw: "corrected_t_test:0.05"}
