name: ande-equal-frequency
description: The AnDE paper's study as it is stated, with three bins of equal frequency.
extends: main.yaml
datasets: [
  abalone, adult, {dataset: anneal-orig, drop_absent_classes: false}, audiology,
  {dataset: autos, drop_absent_classes: false}, balance-scale, breast-w, car,
  census-income-unweighted, connect-4, contact-lenses, cmc, covertype, credit-a, cylinder-bands,
  dermatology, echocardiogram, credit-g, glass-3, haberman, heart-c-2, hepatitis, horse-colic,
  house-votes-84, heart-h-2, hypothyroid, ionosphere, iris, kr-vs-kp, labor, led7, letter,
  liver-disorders, lung-cancer, lymph, magic, mushroom,
  {dataset: nettalk-phoneme, drop_absent_classes: false}, new-thyroid, nursery, optdigits,
  page-blocks, pendigits, diabetes, postoperative,
  {dataset: primary-tumor, drop_absent_classes: false}, promoters, segment, sick, sign, sonar,
  spambase,
  {dataset: splice-with-id, name: splice},  # Table 1 counts the id column
  syncon, tae, tic-tac-toe, vehicle, volcanoes,
  vowel, waveform-5000, wine, zoo,
]
preprocess:
  discretize: {method: equal_frequency}
learners: [NB, AODE, A2DE, PA2DE, FA2DE, TAN, MAPLMG, RF10, RF100]
report:
  - {kind: table, metric: zero_one_loss, order: rows, summary: [mean, rank]}
  - {kind: win_draw_loss, metrics: [zero_one_loss, rmse, bias, variance], layout: triangle, tails: one}
  - {kind: critical_difference, metric: zero_one_loss}
