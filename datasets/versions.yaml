# Datasets of the catalog that are no independent evidence, since they share rows or are samples of
# one generator. A test over datasets counts each line once. A variant goes with its file, and a
# config's generator with the line that names it.

- [abalone, abalone-rings]
- [anneal, anneal-orig]
- [australian, credit-a]
- [bank-additional, bank-marketing]   # the same campaigns, with other attributes
- [colic, colic-orig, horse-colic]    # the same horses; colic-orig has another class
- [hayes-roth, hayes-roth-132]
- [heart-c, heart-statlog, cleveland-5]  # heart-statlog has 270 of the Cleveland patients
# sick has the patients of hypothyroid. thyroid holds them all, and half of hypothyroid-3163's.
# ann-thyroid's training rows are the patients of hypothyroid too.
- [hypothyroid, hypothyroid-3163, sick, thyroid, ann-thyroid]
- [iris, sklearn-iris]
- [led, led7, led24, led7-3200]
- [musk-1, musk-2]                    # many of the same molecules
- [optdigits, sklearn-digits]         # scikit-learn has the test part
- [poker-hand, poker-hand-train]
- [vote, house-votes-84]
- [waveform, waveform-5000, waveform-21]
- [wdbc, sklearn-breast-cancer]
- [wine, sklearn-wine]
