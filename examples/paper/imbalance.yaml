extends: main.yaml
datasets: [breast-w, diabetes, haberman, hepatitis, ionosphere]
metrics: [balanced_accuracy]
learners:
  - AODEsr
  - {name: AODEsr+SMOTE, learner: AODEsr, preprocess: {resample: smote}}
  - Logistic
  - {name: Logistic+SMOTE, learner: Logistic, preprocess: {resample: smote}}
report:
  - {kind: table, percent: true, decimals: 1, marks: AODEsr}
