name: ande-led
description: Ten generated LED datasets of each of two sizes, where naive Bayes's assumption is true.
seed: 1
count_versions_apart: true  # as the paper does
datasets:
  - {generator: led, rows: 2000, copies: 10}
  - {generator: led, rows: 4000, copies: 10}
protocol: {kind: bias_variance, repeats: 50, folds: 2}
learners: [NB, AODE, A2DE]
metrics: [zero_one_loss]
report:
  - {kind: table, name: led-2000, title: "Zero-one loss with 2,000 rows", datasets: led-2000}
  - {kind: table, name: led-4000, title: "Zero-one loss with 4,000 rows", datasets: led-4000}
