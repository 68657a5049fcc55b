name: ande-adult-curves-as-stated
description: The learning curves on Adult as the paper states them, with the m-estimate.
extends: adult-curves.yaml
learners: [NB, AODE, A2DE, A3DE]
report:
  - {kind: learning_curve, metrics: [zero_one_loss, rmse]}
  - {kind: table, metric: zero_one_loss}
  - {kind: table, metric: rmse}
