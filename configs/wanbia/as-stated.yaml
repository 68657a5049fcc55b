name: wanbia-as-stated
description: >-
  The WANBIA paper's study with nothing fitted, for its quicker learners. The MDL cuts come from the
  training rows, TAN uses the m-estimate, and splice has the id column that Table 4 counts.
extends: main.yaml
datasets: [
  abalone, {dataset: anneal, drop_absent_classes: false}, audiology,
  {dataset: autos, drop_absent_classes: false}, balance-scale, breast-w, car, chess, cmc,
  contact-lenses, credit-a, credit-g, cylinder-bands, dermatology, diabetes, echocardiogram,
  glass-3, haberman, heart-c-2, heart-h-2, hepatitis, horse-colic, house-votes-84, hypothyroid,
  ionosphere, iris, kr-vs-kp, labor, led7, liver-disorders, lung-cancer, lymph, magic, mushroom,
  {dataset: nettalk-phoneme, drop_absent_classes: false}, new-thyroid, nursery, page-blocks,
  pendigits, postoperative, {dataset: primary-tumor, drop_absent_classes: false}, promoters,
  satellite, segment, shuttle, sick, sign, sonar, spambase, splice-with-id, syncon, tae,
  tic-tac-toe, vehicle, volcanoes, vowel, waveform-5000, wine, zoo,
]
preprocess:
  discretize: {fit_on: train}
learners:
  - NB
  - AODE
  - TAN
  - {learner: WANBIA, name: WANBIA-MSE, params: {objective: mse}}
report:
  - {kind: table, metric: zero_one_loss, summary: [mean, rank]}
  - {kind: win_draw_loss, metrics: [zero_one_loss, rmse, bias, variance], learner: WANBIA-MSE}
