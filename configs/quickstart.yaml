# Does relaxing naive Bayes's independence assumption trade variance for bias? Needs no network.
name: quickstart
description: >-
  Naive Bayes, AODE and A2DE, with a decision tree from scikit-learn beside them. Each step from
  NB to A2DE models more of the dependence between attributes, which should lower bias and raise
  variance.
seed: 1
datasets:
  - sklearn-iris
  - sklearn-wine
  - sklearn-breast-cancer
  - balance-scale
  - tic-tac-toe
  - {generator: led, rows: 2000}
  - {generator: waveform, rows: 2000}
preprocess:
  discretize: {method: equal_frequency, bins: 3, fit_on: train}
protocol: {kind: bias_variance, repeats: 10, folds: 2}
learners:
  - {name: Tree, learner: "sklearn.tree:DecisionTreeClassifier", params: {min_samples_leaf: 2}}
  - NB
  - AODE
  - A2DE
metrics: [zero_one_loss, rmse, bias, variance]
