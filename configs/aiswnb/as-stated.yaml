name: aiswnb-as-stated
description: >-
  The AISWNB paper's study of accuracy as it is stated: on all rows, with the search as written,
  and with SBC as described. Four rivals are left out, since the paper gives no formulas for them
  and ours were chosen for their fit.
extends: main.yaml
datasets: [
  {dataset: anneal, drop_absent_classes: false}, {dataset: anneal-orig, drop_absent_classes: false},
  audiology, {dataset: autos, drop_absent_classes: false}, balance-scale, breast-cancer, breast-w,
  colic, colic-orig-with-id, credit-a, credit-g, diabetes,
  {dataset: glass, drop_absent_classes: false}, {dataset: heart-c, drop_absent_classes: false},
  {dataset: heart-h, drop_absent_classes: false}, heart-statlog, hepatitis, hypothyroid, ionosphere,
  iris, kr-vs-kp, labor, letter, lymph, mushroom,
  {dataset: primary-tumor, drop_absent_classes: false}, segment, sick, sonar, soybean,
  splice-with-id, vehicle, vote, vowel, waveform-5000, zoo-with-id,
]
learners:
  - NB
  - SBC
  - TreeWNB
  - RMWNB
  - {learner: AISWNB, params: {threshold: 0.001}}
metrics: [accuracy]
report:
  - {kind: table, percent: true, marks: AISWNB, summary: [mean, rank]}
  - {kind: win_draw_loss, learner: AISWNB, draw: "corrected_t_test:0.05"}
