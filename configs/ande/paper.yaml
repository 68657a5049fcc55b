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

claims:
  - {where: Section 4.1, says: A2DE has lower bias than AODE., kind: record, metric: bias, pair: [A2DE, AODE]}
  - {where: Section 4.1, says: AODE has lower bias than NB., kind: record, metric: bias, pair: [AODE, NB]}
  - {where: Section 4.1, says: AODE has lower variance than A2DE., kind: record, metric: variance, pair: [AODE, A2DE]}
  - {where: Section 4.1, says: NB has lower variance than AODE., kind: record, metric: variance, pair: [NB, AODE]}
  - {where: Section 4.1, says: AODE has lower error than NB., kind: record, pair: [AODE, NB]}
  - {where: Section 4.1, says: A2DE has lower error than NB., kind: record, pair: [A2DE, NB]}
  - {where: Section 4.1, says: AODE has lower RMSE than NB., kind: record, metric: rmse, pair: [AODE, NB]}
  - {where: Section 4.1, says: A2DE has lower RMSE than NB., kind: record, metric: rmse, pair: [A2DE, NB]}
  - {where: Section 4.1, says: "A2DE has lower error than AODE more often than not, but not significantly.", kind: record, pair: [A2DE, AODE]}
  - {where: Section 4.1, says: "A2DE has lower RMSE than AODE more often than not, but not significantly.", kind: record, metric: rmse, pair: [A2DE, AODE]}
  - {where: Section 4.1, says: On the ten largest datasets A2DE has lower error than AODE., kind: record, pair: [A2DE, AODE], subset: *largest}
  - {where: Section 4.1, says: On the ten largest datasets A2DE has lower RMSE than AODE., kind: record, metric: rmse, pair: [A2DE, AODE], subset: *largest}
  - {where: Figure 2, says: "With 23 rows of Adult, error rises with n.", kind: order, study: adult-curves, size: 23, learners: [NB, AODE, A2DE, A3DE]}
  - {where: Figure 2, says: "With all of Adult, error falls with n.", kind: order, study: adult-curves, size: 47104, learners: [A3DE, A2DE, AODE, NB]}
  - {where: Section 4.1, says: "On LED, where its assumption is true, NB has the lowest error.", kind: order, datasets: led7, learners: [NB, AODE, A2DE]}
  - {where: Figure 3, says: Training time rises with n., kind: order, metric: train_time, per_example: true, learners: [NB, AODE, A2DE]}
  - {where: Figure 3, says: Classification time rises with n., kind: order, metric: test_time, per_example: true, learners: [NB, AODE, A2DE]}
  - {where: Section 4.2, says: TAN has lower bias than AODE., kind: record, metric: bias, pair: [TAN, AODE]}
  - {where: Section 4.2, says: "Against A2DE, TAN loses its advantage in bias.", kind: record, metric: bias, pair: [A2DE, TAN]}
  - {where: Section 4.2, says: AODE has lower variance than TAN., kind: record, metric: variance, pair: [AODE, TAN]}
  - {where: Section 4.2, says: A2DE has lower variance than TAN., kind: record, metric: variance, pair: [A2DE, TAN]}
  - {where: Section 4.2, says: AODE has lower error than TAN., kind: record, pair: [AODE, TAN]}
  - {where: Section 4.2, says: A2DE has lower error than TAN., kind: record, pair: [A2DE, TAN]}
  - {where: Section 4.3, says: MAPLMG has lower bias than AODE., kind: record, metric: bias, pair: [MAPLMG, AODE]}
  - {where: Section 4.3, says: AODE has lower variance than MAPLMG., kind: record, metric: variance, pair: [AODE, MAPLMG]}
  - {where: Section 4.3, says: A2DE has lower bias than MAPLMG., kind: record, metric: bias, pair: [A2DE, MAPLMG]}
  - {where: Section 4.3, says: MAPLMG has lower variance than A2DE., kind: record, metric: variance, pair: [MAPLMG, A2DE]}
  - {where: Section 4.3, says: "Over all datasets, A2DE and MAPLMG do not differ significantly in error.", kind: level, pair: [A2DE, MAPLMG], margin: 0.01}
  - {where: Section 4.3, says: On the ten largest datasets A2DE has lower error than MAPLMG., kind: record, pair: [A2DE, MAPLMG], subset: *largest}
  - {where: Section 4.3, says: On the ten largest datasets A2DE has lower RMSE than MAPLMG., kind: record, metric: rmse, pair: [A2DE, MAPLMG], subset: *largest}
  - {where: Figure 5, says: MAPLMG takes longer to train than A2DE., kind: order, metric: train_time, per_example: true, learners: [A2DE, MAPLMG]}
  - {where: Section 4.4, says: A2DE has lower bias than PA2DE., kind: record, metric: bias, pair: [A2DE, PA2DE]}
  - {where: Section 4.4, says: A2DE has lower bias than FA2DE., kind: record, metric: bias, pair: [A2DE, FA2DE]}
  - {where: Section 4.4, says: PA2DE has lower variance than A2DE., kind: record, metric: variance, pair: [PA2DE, A2DE]}
  - {where: Section 4.4, says: FA2DE has lower variance than A2DE., kind: record, metric: variance, pair: [FA2DE, A2DE]}
  - {where: Section 4.4, says: "Over all datasets, A2DE and PA2DE do not differ significantly in error.", kind: level, pair: [A2DE, PA2DE], margin: 0.01}
  - {where: Section 4.4, says: "Over all datasets, A2DE and FA2DE do not differ significantly in error.", kind: level, pair: [A2DE, FA2DE], margin: 0.01}
  - {where: Section 4.4, says: A2DE has lower RMSE than FA2DE., kind: record, metric: rmse, pair: [A2DE, FA2DE]}
  - {where: Section 4.4, says: "On the ten largest datasets A2DE has lower error than PA2DE, not quite significantly.", kind: record, pair: [A2DE, PA2DE], subset: *largest, printed: 8/0/2}
  - {where: Section 4.4, says: On the ten largest datasets A2DE has lower error than FA2DE., kind: record, pair: [A2DE, FA2DE], subset: *largest, printed: 8/1/1}
  - {where: Section 4.4, says: On the ten largest datasets A2DE has lower RMSE than PA2DE., kind: record, metric: rmse, pair: [A2DE, PA2DE], subset: *largest, printed: 9/1/0}
  - {where: Section 4.4, says: On the ten largest datasets A2DE has lower RMSE than FA2DE., kind: record, metric: rmse, pair: [A2DE, FA2DE], subset: *largest, printed: 9/1/0}
  - {where: Section 4.5, says: A forest of ten trees has lower bias than A2DE., kind: record, metric: bias, pair: [RF10, A2DE]}
  - {where: Section 4.5, says: A2DE has lower variance than a forest of ten trees., kind: record, metric: variance, pair: [A2DE, RF10]}
  - {where: Section 4.5, says: A forest of 100 trees has lower bias than A2DE., kind: record, metric: bias, pair: [RF100, A2DE]}
  - {where: Section 4.5, says: A2DE has lower variance than a forest of 100 trees., kind: record, metric: variance, pair: [A2DE, RF100]}
  - {where: Section 4.5, says: AODE has lower error than a forest of ten trees., kind: record, pair: [AODE, RF10]}
  - {where: Section 4.5, says: A2DE has lower error than a forest of ten trees., kind: record, pair: [A2DE, RF10]}
  - {where: Section 4.5, says: "A2DE has lower error than a forest of 100 trees more often than not, but not significantly.", kind: record, pair: [A2DE, RF100]}
  - {where: Section 4.5, says: "AODE has lower error than a forest of 100 trees more often than not, but not significantly.", kind: record, pair: [AODE, RF100]}
  - {where: Section 4.5, says: "On the ten largest datasets a forest of ten trees has lower error than A2DE more often than not, but not significantly.", kind: record, pair: [RF10, A2DE], subset: *largest}
  - {where: Section 4.5, says: On the ten largest datasets a forest of ten trees has lower error than AODE., kind: record, pair: [RF10, AODE], subset: *largest}
  - {where: Section 4.5, says: On the ten largest datasets a forest of 100 trees has lower error than AODE., kind: record, pair: [RF100, AODE], subset: *largest}
  - {where: Section 4.5, says: On the ten largest datasets a forest of 100 trees has lower error than A2DE., kind: record, pair: [RF100, A2DE], subset: *largest}
  - {where: Figure 6, says: A forest of 100 trees takes longer to train than A2DE., kind: order, metric: train_time, per_example: true, learners: [A2DE, RF100]}
  - {where: Figure 6, says: A2DE takes longer to classify than a forest of 100 trees., kind: order, metric: test_time, per_example: true, learners: [RF100, A2DE]}

fitted:
  - Numeric attributes are cut into three bins of equal width, where the paper says equal frequency.
  - TAN shrinks its estimates towards P(x) with a weight of 5, as its source does, and skips missing values.
  - The id column of splice is dropped, though Table 1 counts it.
  - The instructor and the course of tae are nominal.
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
