title: "Decreasingly naive Bayes: aggregating n-dependence estimators"
citation: >-
  Webb, Boughton, Zheng, Ting and Salem (2010). KNOWSYS Lab Technical Report 2010-01, Monash
  University.
studies: [main, equal-frequency, adult-curves, adult-curves-as-stated, led, sensitivity]
as_stated: {study: equal-frequency, others: {adult-curves: adult-curves-as-stated}}
tails: one
tables:
  12: {per_example: true}
  13: {per_example: true}
  Section 4.1: {study: led}
subsets:
  ten largest: &largest {largest: 10}
unsure:
  anneal-orig: Annealing has two versions of the same shape, and the paper does not say which it used.
  car: Table 1 counts 8 columns, and ours has 7.
  census-income-unweighted: Table 1 counts 40 columns, and ours has 41. The paper does not say which it left out.
  glass-3: Table 1 gives three classes, but not how the original ones were merged.
  led7: It is a random sample from a generator, and the paper does not say which.
  nettalk-phoneme: Table 1 gives 52 classes, and ours declares 50.
  optdigits: Table 1 gives it 48 attributes, and ours has 64.

# `significant` follows the authors' words. Where a comment names a table, the text does not say,
# and it follows the p-value printed there, at their level of 0.05.
claims:
  - {where: Section 4.1, says: A2DE tends to have less systematic error (bias) than AODE., kind: record, metric: bias, pair: [A2DE, AODE], significant: true}  # Table 2
  - {where: Section 4.1, says: AODE tends to have less systematic error (bias) than naive Bayes., kind: record, metric: bias, pair: [AODE, NB], significant: true}  # Table 2
  - {where: Section 4.1, says: AODE tends to vary less with the training sample (variance) than A2DE., kind: record, metric: variance, pair: [AODE, A2DE], significant: true}  # Table 2
  - {where: Section 4.1, says: Naive Bayes tends to vary less with the training sample (variance) than AODE., kind: record, metric: variance, pair: [NB, AODE], significant: true}  # Table 2
  - {where: Section 4.1, says: AODE tends to make fewer mistakes than naive Bayes., kind: record, pair: [AODE, NB], significant: true}
  - {where: Section 4.1, says: A2DE tends to make fewer mistakes than naive Bayes., kind: record, pair: [A2DE, NB], significant: true}
  - {where: Section 4.1, says: AODE tends to give more accurate probabilities (RMSE) than naive Bayes., kind: record, metric: rmse, pair: [AODE, NB], significant: true}
  - {where: Section 4.1, says: A2DE tends to give more accurate probabilities (RMSE) than naive Bayes., kind: record, metric: rmse, pair: [A2DE, NB], significant: true}
  - {where: Section 4.1, says: "A2DE makes fewer mistakes than AODE more often than not, but not significantly so.", kind: record, pair: [A2DE, AODE], significant: false}
  - {where: Section 4.1, says: "A2DE gives more accurate probabilities (RMSE) than AODE more often than not, but not significantly so.", kind: record, metric: rmse, pair: [A2DE, AODE], significant: false}
  - {where: Section 4.1, says: On the ten largest datasets A2DE tends to make fewer mistakes than AODE., kind: record, pair: [A2DE, AODE], subset: *largest, significant: true}
  - {where: Section 4.1, says: On the ten largest datasets A2DE tends to give more accurate probabilities (RMSE) than AODE., kind: record, metric: rmse, pair: [A2DE, AODE], subset: *largest, significant: true}
  - {where: Figure 2, says: "Trained on 23 rows of Adult, the simpler the model, the fewer its mistakes.", kind: order, study: adult-curves, size: 23, learners: [NB, AODE, A2DE, A3DE]}
  - {where: Figure 2, says: "Trained on nearly all of Adult, the more complex the model, the fewer its mistakes.", kind: order, study: adult-curves, size: 47104, learners: [A3DE, A2DE, AODE, NB]}
  - {where: Section 4.1, says: "Trained on 500 rows of LED, which meet its assumption, naive Bayes makes fewer mistakes than AODE and A2DE.", kind: best, datasets: led7, learner: NB, learners: [AODE, A2DE]}
  - {where: Figure 3, says: "On average, the more complex the model, the longer it takes to train.", kind: order, metric: train_time, per_example: true, learners: [NB, AODE, A2DE]}
  - {where: Figure 3, says: "On average, the more complex the model, the longer it takes to classify.", kind: order, metric: test_time, per_example: true, learners: [NB, AODE, A2DE]}
  - {where: Section 4.2, says: TAN tends to have less systematic error (bias) than AODE., kind: record, metric: bias, pair: [TAN, AODE], significant: true}  # Table 3
  - {where: Section 4.2, says: A2DE and TAN do not differ significantly in systematic error (bias)., kind: level, metric: bias, pair: [A2DE, TAN], significant: false}  # Table 3
  - {where: Section 4.2, says: AODE tends to vary less with the training sample (variance) than TAN., kind: record, metric: variance, pair: [AODE, TAN], significant: true}  # Table 3
  - {where: Section 4.2, says: A2DE tends to vary less with the training sample (variance) than TAN., kind: record, metric: variance, pair: [A2DE, TAN], significant: true}  # Table 3
  - {where: Section 4.2, says: AODE tends to make fewer mistakes than TAN., kind: record, pair: [AODE, TAN], significant: true}  # Table 3
  - {where: Section 4.2, says: A2DE tends to make fewer mistakes than TAN., kind: record, pair: [A2DE, TAN], significant: true}  # Table 3
  - {where: Section 4.3, says: MAPLMG tends to have less systematic error (bias) than AODE., kind: record, metric: bias, pair: [MAPLMG, AODE], significant: true}
  - {where: Section 4.3, says: AODE tends to vary less with the training sample (variance) than MAPLMG., kind: record, metric: variance, pair: [AODE, MAPLMG], significant: true}  # Table 4
  - {where: Section 4.3, says: A2DE tends to have less systematic error (bias) than MAPLMG., kind: record, metric: bias, pair: [A2DE, MAPLMG], significant: true}  # Table 4
  - {where: Section 4.3, says: MAPLMG tends to vary less with the training sample (variance) than A2DE., kind: record, metric: variance, pair: [MAPLMG, A2DE], significant: true}  # Table 4
  - {where: Section 4.3, says: "Over all datasets, A2DE and MAPLMG do not differ significantly in their mistakes.", kind: level, pair: [A2DE, MAPLMG], significant: false}
  - {where: Section 4.3, says: On the ten largest datasets A2DE tends to make fewer mistakes than MAPLMG., kind: record, pair: [A2DE, MAPLMG], subset: *largest, significant: true}
  - {where: Section 4.3, says: On the ten largest datasets A2DE tends to give more accurate probabilities (RMSE) than MAPLMG., kind: record, metric: rmse, pair: [A2DE, MAPLMG], subset: *largest, significant: true}
  - {where: Figure 5, says: "On average, MAPLMG takes longer to train than A2DE.", kind: order, metric: train_time, per_example: true, learners: [A2DE, MAPLMG]}
  - {where: Section 4.4, says: A2DE tends to have less systematic error (bias) than PA2DE., kind: record, metric: bias, pair: [A2DE, PA2DE], significant: true}  # Table 5
  - {where: Section 4.4, says: A2DE tends to have less systematic error (bias) than FA2DE., kind: record, metric: bias, pair: [A2DE, FA2DE], significant: true}  # Table 5
  - {where: Section 4.4, says: PA2DE tends to vary less with the training sample (variance) than A2DE., kind: record, metric: variance, pair: [PA2DE, A2DE], significant: true}  # Table 5
  - {where: Section 4.4, says: FA2DE tends to vary less with the training sample (variance) than A2DE., kind: record, metric: variance, pair: [FA2DE, A2DE], significant: true}  # Table 5
  - {where: Section 4.4, says: "Over all datasets, A2DE and PA2DE do not differ significantly in their mistakes.", kind: level, pair: [A2DE, PA2DE], significant: false}
  - {where: Section 4.4, says: "Over all datasets, A2DE and FA2DE do not differ significantly in their mistakes.", kind: level, pair: [A2DE, FA2DE], significant: false}
  - {where: Section 4.4, says: A2DE tends to give more accurate probabilities (RMSE) than FA2DE., kind: record, metric: rmse, pair: [A2DE, FA2DE], significant: true}
  - {where: Section 4.4, says: "On the ten largest datasets A2DE makes fewer mistakes than PA2DE more often than not, but not significantly so.", kind: record, pair: [A2DE, PA2DE], subset: *largest, printed: 8/0/2, significant: false}
  - {where: Section 4.4, says: On the ten largest datasets A2DE tends to make fewer mistakes than FA2DE., kind: record, pair: [A2DE, FA2DE], subset: *largest, printed: 8/1/1, significant: true}
  - {where: Section 4.4, says: On the ten largest datasets A2DE tends to give more accurate probabilities (RMSE) than PA2DE., kind: record, metric: rmse, pair: [A2DE, PA2DE], subset: *largest, printed: 9/1/0, significant: true}
  - {where: Section 4.4, says: On the ten largest datasets A2DE tends to give more accurate probabilities (RMSE) than FA2DE., kind: record, metric: rmse, pair: [A2DE, FA2DE], subset: *largest, printed: 9/1/0, significant: true}
  - {where: Section 4.5, says: A forest of ten trees tends to have less systematic error (bias) than A2DE., kind: record, metric: bias, pair: [RF10, A2DE], significant: true}  # Table 6
  - {where: Section 4.5, says: A2DE tends to vary less with the training sample (variance) than a forest of ten trees., kind: record, metric: variance, pair: [A2DE, RF10], significant: true}  # Table 6
  - {where: Section 4.5, says: A forest of 100 trees tends to have less systematic error (bias) than A2DE., kind: record, metric: bias, pair: [RF100, A2DE], significant: true}  # Table 6
  - {where: Section 4.5, says: A2DE tends to vary less with the training sample (variance) than a forest of 100 trees., kind: record, metric: variance, pair: [A2DE, RF100], significant: true}  # Table 6
  - {where: Section 4.5, says: AODE tends to make fewer mistakes than a forest of ten trees., kind: record, pair: [AODE, RF10], significant: true}
  - {where: Section 4.5, says: A2DE tends to make fewer mistakes than a forest of ten trees., kind: record, pair: [A2DE, RF10], significant: true}
  - {where: Section 4.5, says: "A2DE makes fewer mistakes than a forest of 100 trees more often than not, but not significantly so.", kind: record, pair: [A2DE, RF100], significant: false}
  - {where: Section 4.5, says: "AODE makes fewer mistakes than a forest of 100 trees more often than not, but not significantly so.", kind: record, pair: [AODE, RF100], significant: false}
  - {where: Section 4.5, says: "On the ten largest datasets a forest of ten trees makes fewer mistakes than A2DE more often than not, but not significantly so.", kind: record, pair: [RF10, A2DE], subset: *largest, significant: false}
  - {where: Section 4.5, says: On the ten largest datasets a forest of ten trees tends to make fewer mistakes than AODE., kind: record, pair: [RF10, AODE], subset: *largest, significant: true}
  - {where: Section 4.5, says: On the ten largest datasets a forest of 100 trees tends to make fewer mistakes than AODE., kind: record, pair: [RF100, AODE], subset: *largest, significant: true}
  - {where: Section 4.5, says: On the ten largest datasets a forest of 100 trees tends to make fewer mistakes than A2DE., kind: record, pair: [RF100, A2DE], subset: *largest, significant: true}
  - {where: Figure 6, says: "On average, a forest of 100 trees takes longer to train than A2DE, which comes close when there are many attributes.", kind: order, metric: train_time, per_example: true, learners: [A2DE, RF100]}
  - {where: Figure 6, says: "On average, A2DE takes longer to classify than a forest of 100 trees, though it keeps up when there are few attributes.", kind: order, metric: test_time, per_example: true, learners: [RF100, A2DE]}

fitted:
  - Numeric attributes are cut into three bins of equal width, where the paper says equal frequency.
  - TAN shrinks its estimates towards P(x) with a weight of 5, as its source does, and skips missing values.
  - The id column of splice is dropped, though Table 1 counts it.
  - The attributes of breast-w, and the instructor and the course of tae, are nominal.
  - Annealing is anneal-orig, the version with missing values. That is also UCI's own file, so it stands as stated too.
  - >-
    Where the paper is silent, folds are unstratified, the AnDE family skips missing values, bias and
    variance have no small-sample correction, and RMSE is averaged over the declared classes. These
    are what the protocol and the learners do unless told otherwise, so they stand as stated too.
  - The paper names no test. Its records and p-values fit a one-tailed sign test, with ties at four decimals.
  - Figure 2 uses Laplace's estimate, where the paper says the m-estimate.

reasons:
  - datasets: optdigits
    says: Table 1 gives it 48 attributes and ours has 64. The paper does not say which it left out.
  - datasets: [anneal-orig, heart-h-2]
    learners: TAN
    says: >-
      The paper does not say how its TAN treats missing values, and here that matters. In ten
      repeats, filling them with modes instead of skipping them raises the error by about 0.03 on
      both datasets.

notes:
  - >-
    The paper says that it cut numeric attributes into three bins of equal frequency. Its numbers
    come from three bins of equal width, fitted on all rows: compare how many cells each reproduces.
    For spambase it prints an NB error of 0.3373, about three times what equal frequency gives.
  - >-
    Folds are unstratified, missing values are skipped, and bias and variance have no small-sample
    correction: the printed ones add up to the printed error. A draw is equality at four decimals.
  - >-
    The paper cites Friedman et al. for TAN, but names only the m-estimate. We compared scores,
    roots, estimates and treatments of missing values on 34 small datasets, and took the best on half
    of them. On the other half, ten repeats of it miss the printed error by 0.011 on average, where
    the m-estimate with modes misses by 0.022. On 20 further datasets, mostly larger, both miss by
    0.003. On the 34, Weka's default TAN (a Bayes score and a pseudocount of 0.5) misses the error by
    more than either.
  - >-
    Its counts of attributes leave out one or more columns of census-income and optdigits that it
    does not name. With splice's id column, TAN's error is 0.477 against the printed 0.061. With
    tae's instructor and course as numbers, its cells miss by 0.032 on average, and as labels by 0.009.
  - >-
    Figure 2 prints no values, so its reading is fitted to the order of the curves that the text
    gives, and finding that order is no independent evidence. Of two estimates and two kinds of bins,
    only Laplace's with equal frequency gave it at 23 rows, in 20 repeats. The figure's RMSE axis runs
    from 18% to 25%, far below the paper's own values for Adult in Table 11.
  - >-
    The abstract also says that AnDE is Bayes optimal in the limit, trains in time linear in the
    rows, learns incrementally, handles missing values and is robust to noise. The paper runs no
    experiment on these, so they are not judged. Its "strong predictive accuracy" is judged by the
    claims on error.
left_out:
  Figure 1: It is a diagram, and holds no results.
