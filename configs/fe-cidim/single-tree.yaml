name: fe-cidim-single-tree
description: One CIDIM tree beside three ensembles, on the five numeric datasets.
extends: main.yaml
datasets:
  - balance-scale
  - ecoli
  - ionosphere
  - diabetes
  - wdbc
learners:
  - CIDIM
  - {name: E-CIDIM-10, learner: E-CIDIM, params: {n_trees: 10}}
  - {name: E-CIDIM-20, learner: E-CIDIM}
  - {name: FE-CIDIM-20, learner: FE-CIDIM}
report:
  - number: Table 5
    kind: table
    learners: [CIDIM, E-CIDIM-10, E-CIDIM-20]
    percent: true
    spread: sd_repeats
    marks: {against: E-CIDIM-20, draw: "t_test:0.05"}
