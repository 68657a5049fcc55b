name: fe-cidim-factor
description: The effect of the factor by which a new tree must beat the worst one.
extends: single-tree.yaml
learners:
  - {learner: FE-CIDIM, grid: {factor: [1.0, 0.95, 0.9, 0.8, 0.7, 0.5, 0.3, 0.2, 0.1, 0.01]}}
report:
  - number: Table 4
    kind: table
    metrics: &all [leaves, accuracy, train_time]
    learners: [FE-CIDIM(factor=1.0), FE-CIDIM(factor=0.8), FE-CIDIM(factor=0.5)]
    percent: true
    spread: sd_repeats
  - number: Figure 1
    kind: sweep
    parameter: factor
    metrics: *all
    datasets: [ecoli, diabetes]
    parts: per dataset
