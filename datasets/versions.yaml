# Datasets of the catalog that are no independent evidence, since they share rows or are samples of
# one generator. A test over datasets counts each line once. A variant goes with its file, and a
# config's generator with the line that names it.

- [anneal, anneal-orig]
- [colic, colic-orig, horse-colic]    # the same horses; colic-orig has another class
- [heart-c, heart-statlog]            # 270 of the Cleveland patients
# sick has the patients of hypothyroid. thyroid holds them all, and half of hypothyroid-3163's.
- [hypothyroid, hypothyroid-3163, sick, thyroid]
- [iris, sklearn-iris]
- [led, led7, led24]
- [optdigits, sklearn-digits]         # scikit-learn has the test part
- [poker-hand, poker-hand-train]
- [vote, house-votes-84]
- [waveform, waveform-5000]
- [wdbc, sklearn-breast-cancer]
- [wine, sklearn-wine]
