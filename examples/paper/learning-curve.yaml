extends: main.yaml
name: learning curve
protocol: {kind: learning_curve, sizes: [0.125, 0.25, 0.5, 1.0], test_size: 50, repeats: 5}
learners: [NB, TAN, C4.5, Logistic, AODEsr]
report:
  - {kind: learning_curve}
  - {kind: table}
