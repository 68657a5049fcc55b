name: aiswnb-as-stated
description: >-
  The AISWNB paper's study of accuracy as it is stated: on all rows, with the search as written,
  and with SBC as described.
extends: main.yaml
datasets: [
  anneal, anneal-orig, audiology, autos, balance-scale, breast-cancer, breast-w, colic,
  colic-orig-with-id, credit-a, credit-g, diabetes, glass, heart-c, heart-h, heart-statlog,
  hepatitis, hypothyroid, ionosphere, iris, kr-vs-kp, labor, letter, lymph, mushroom,
  primary-tumor, segment, sick, sonar, soybean, splice-with-id, vehicle, vote, vowel,
  waveform-5000, zoo-with-id,
]
learners:
  - {learner: NB, params: &laplace {smoothing: laplace}}
  - {learner: SBC, params: *laplace}
  - {learner: CFSWNB, params: *laplace}
  - {learner: GRWNB, params: *laplace}
  - {learner: MIWNB, params: *laplace}
  - {learner: ReFWNB, params: *laplace}
  - {learner: TreeWNB, params: *laplace}
  - {learner: RMWNB, params: *laplace}
  - {learner: AISWNB, params: {smoothing: laplace}}
metrics: [accuracy]
report:
  - {kind: table, percent: true, marks: AISWNB, summary: [mean, rank]}
  - {kind: win_draw_loss, learner: AISWNB, draw: "corrected_t_test:0.05"}
