extends: main.yaml
learners: [NB, TAN, C4.5, Logistic, AODEsr]
vary: {preprocess.label_noise: [0, 0.1, 0.2, 0.3]}
report:
  - {kind: robustness}
