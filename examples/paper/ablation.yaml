extends: main.yaml
learners:
  - AODEsr
  - {name: No subsumption, learner: AODE}
  - {name: No m-estimate, learner: AODEsr, params: {smoothing: laplace}}
  - {name: No MDL, learner: AODEsr, params: {discretize: equal_width}}
report:
  - {kind: ablation, learner: AODEsr, learners: [No subsumption, No m-estimate, No MDL]}
