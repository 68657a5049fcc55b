title: Alleviating naive Bayes attribute independence assumption by attribute weighting
citation: Zaidi, Cerquides, Carman and Webb (2013). Journal of Machine Learning Research 14, 1947-1988.
studies: [main, as-stated, weights]
as_stated: {study: as-stated, tails: one}
tables:
  5: &weights {study: weights}
  6: *weights
  7: *weights
  8: *weights
  9: *weights
  10: *weights
subsets:  # the paper's bottom, medium and top sizes, which part at 1,000 and 10,000 rows
  small: &small {smallest: 39}
  medium: &medium {largest: 15, without: [magic, nursery, pendigits, shuttle, sign]}
  large: &large {largest: 5}
not_comparable:
  localization: &lacking The study does not have this dataset.
  musk1: *lacking
  musk2: *lacking
  pioneer: *lacking
  wall-following: *lacking
  yeast: *lacking
  covtype-mod: The paper does not say how it modified Covertype.
  poker-hand: The paper's Poker-hand has 1,175,067 rows, and ours has 1,025,010.
  optdigits: Table 4 gives optdigits 48 attributes, and ours has 64.
  adult: &costly The study leaves this dataset out for its cost.
  census-income-unweighted: *costly
  connect-4: *costly
  letter: *costly
  thyroid: *costly
unsure:
  anneal: Annealing has two versions of the same shape, and the paper does not say which it used.
  car: Table 4 counts 8 columns, and ours has 7.
  glass-3: Table 4 gives three classes, but not how the original ones were merged.
  led7: It is a random sample from a generator, and the paper does not say which.
  nettalk-phoneme: Table 4 gives 52 classes, and ours declares 50.

# `significant` follows the authors' words. Where a comment names a table, the text does not say,
# and it follows the p-value printed there, at their level of 0.05.
claims:
  - {where: Abstract and Section 6, says: On small and medium datasets WANBIA keeps up with AODE in how many mistakes it makes., kind: level, pair: [WANBIA-MSE, AODE], or_better: true, subset: &not-large {name: small and medium, without: [magic, nursery, pendigits, shuttle, sign]}, significant: false}
  - {where: Abstract and Section 6, says: On small and medium datasets WANBIA keeps up with a random forest in how many mistakes it makes., kind: level, pair: [WANBIA-MSE, RF100], or_better: true, subset: *not-large, significant: false}  # Table 16
  - {where: Abstract and Section 6, says: On small and medium datasets WANBIA keeps up with logistic regression in how many mistakes it makes., kind: level, pair: [WANBIA-MSE, LR], or_better: true, subset: *not-large, significant: false}  # Table 18
  - {where: Section 5.3, says: Fitting the weights by likelihood or by squared error makes no significant difference to the mistakes., kind: level, study: weights, pair: [WANBIA-CLL, WANBIA-MSE], printed: 26/8/39, significant: false}
  - {where: Section 5.3, says: Fitting the weights by squared error tends to leave less systematic error (bias) than fitting them by likelihood., kind: record, study: weights, metric: bias, pair: [WANBIA-MSE, WANBIA-CLL], printed: 44/10/19, significant: true}
  - {where: Section 5.3, says: "Fitted by likelihood, WANBIA tends to vary less with the training sample (variance) than fitted by squared error.", kind: record, study: weights, metric: variance, pair: [WANBIA-CLL, WANBIA-MSE], printed: 42/7/24, significant: true}
  - {where: Section 6, says: Naive Bayes tends to vary less with the training sample (variance) than WANBIA., kind: record, metric: variance, pair: [NB, WANBIA-MSE], significant: true}  # Table 7
  - {where: Section 5.5, says: A weight for each attribute tends to give fewer mistakes than one weight for all., kind: record, study: weights, pair: [WANBIA-MSE, WANBIA-S], printed: 49/7/17, significant: true}
  - {where: Section 5.5, says: One learned weight for all attributes tends to give more accurate probabilities (RMSE) than naive Bayes., kind: record, study: weights, metric: rmse, pair: [WANBIA-S, NB], printed: 52/15/6, significant: true}
  - {where: Section 5.6, says: "With weights from correlations (CFS), naive Bayes tends to vary less with the training sample (variance) than WANBIA.", kind: record, study: weights, metric: variance, pair: [CFS, WANBIA-MSE], printed: 48/4/21, significant: true}  # Table 9
  - {where: Section 5.7, says: WANBIA tends to vary less with the training sample (variance) than naive Bayes on attributes chosen by five trees., kind: record, study: weights, metric: variance, pair: [WANBIA-MSE, SBC-FS], printed: 52/3/18, significant: true}  # Table 10
  - {where: Section 5.10, says: WANBIA tends to vary less with the training sample (variance) than TAN., kind: record, metric: variance, pair: [WANBIA-MSE, TAN], significant: true}
  - {where: Section 5.10, says: On large datasets TAN tends to make fewer mistakes than WANBIA., kind: record, pair: [TAN, WANBIA-MSE], subset: *large, significant: true}
  - {where: Section 5.10, says: On large datasets AODE tends to give more accurate probabilities (RMSE) than WANBIA., kind: record, metric: rmse, pair: [AODE, WANBIA-MSE], subset: *large, significant: true}
  - {where: Section 5.11, says: A random forest tends to have less systematic error (bias) than WANBIA., kind: record, metric: bias, pair: [RF100, WANBIA-MSE], significant: true}  # Table 15
  - {where: Section 5.12, says: Logistic regression tends to have less systematic error (bias) than WANBIA., kind: record, metric: bias, pair: [LR, WANBIA-MSE], significant: true}  # Table 17
  - {where: Section 5.12, says: On large datasets logistic regression tends to make fewer mistakes than WANBIA., kind: record, pair: [LR, WANBIA-MSE], subset: *large, significant: true}  # Table 18
  - {where: &summary Section 5.13, says: WANBIA tends to make fewer mistakes than naive Bayes., kind: record, pair: [WANBIA-MSE, NB], significant: true}
  - {where: *summary, says: WANBIA tends to give more accurate probabilities (RMSE) than naive Bayes., kind: record, metric: rmse, pair: [WANBIA-MSE, NB], significant: true}
  - {where: *summary, says: "On small datasets WANBIA is probably a better choice than naive Bayes, which we read as fewer mistakes.", kind: record, pair: [WANBIA-MSE, NB], subset: *small}
  - {where: *summary, says: "On medium datasets WANBIA is probably a better choice than naive Bayes, which we read as fewer mistakes.", kind: record, pair: [WANBIA-MSE, NB], subset: *medium}
  - &best
    where: Sections 5.6 and 5.7
    says: WANBIA makes fewer mistakes than each of five other ways to weight or select attributes.
    kind: best
    study: weights
    learner: WANBIA-MSE
    learners: [GRW, MH, CFS, SBC-FS, MH-FS]
    significant: true
  - {<<: *best, says: WANBIA gives more accurate probabilities (RMSE) than each of five other ways to weight or select attributes., metric: rmse}
  - {<<: *best, says: WANBIA has less systematic error (bias) than each of five other ways to weight or select attributes., metric: bias}
  - {where: *summary, says: On small datasets WANBIA tends to make fewer mistakes than TAN., kind: record, pair: [WANBIA-MSE, TAN], subset: *small, significant: true}
  - {where: *summary, says: "On medium datasets WANBIA makes fewer mistakes than TAN more often than not, but not significantly so.", kind: record, pair: [WANBIA-MSE, TAN], subset: *medium, significant: false}  # Table 13
  - {where: *summary, says: WANBIA classifies faster than AODE., kind: order, metric: test_time, learners: [WANBIA-MSE, AODE]}
  - {where: *summary, says: On small datasets WANBIA tends to make fewer mistakes than a random forest., kind: record, pair: [WANBIA-MSE, RF100], subset: *small, significant: true}
  - {where: *summary, says: On small datasets WANBIA tends to give more accurate probabilities (RMSE) than a random forest., kind: record, metric: rmse, pair: [WANBIA-MSE, RF100], subset: *small, significant: true}
  - {where: *summary, says: "On large datasets a random forest probably makes fewer mistakes than WANBIA, though the lead is not significant.", kind: record, pair: [RF100, WANBIA-MSE], subset: *large, significant: false}  # Table 16
  - {where: *summary, says: WANBIA trains faster than a random forest., kind: order, metric: train_time, learners: [WANBIA-MSE, RF100]}
  - {where: *summary, says: "On small datasets WANBIA makes fewer mistakes than logistic regression more often than not, but not significantly so.", kind: record, pair: [WANBIA-MSE, LR], subset: *small, significant: false}  # Table 18
  - {where: *summary, says: "On small datasets WANBIA makes fewer mistakes than regularized logistic regression more often than not, but not significantly so.", kind: record, pair: [WANBIA-MSE, LR-Reg], subset: *small, significant: false}  # Table 19
  - {where: *summary, says: "WANBIA trains faster than logistic regression, at least where there are many classes and values.", kind: order, metric: train_time, learners: [WANBIA-MSE, LR]}
  - {where: Section 6, says: WANBIA tends to have less systematic error (bias) than naive Bayes., kind: record, metric: bias, pair: [WANBIA-MSE, NB], significant: true}

fitted:
  - The MDL cuts are fitted on all rows, test rows included. The paper does not say which rows it used.
  - TAN shrinks its estimates towards P(x) with a weight of 5, where the paper says the m-estimate.
  - The attributes of breast-w, and the instructor and the course of tae, are nominal.
  - The id column of splice is dropped, though Table 4 counts it.
  - The sign test has two tails, where the paper says one.

notes:
  - >-
    The paper does not say on which rows it fitted its MDL cuts. `bayesbench diagnose` on Table 20
    finds that the numbers fit all rows: for NB and AODE on the datasets of up to 2,500 rows, it
    reproduces 82 of 86 cells, against 52 with cuts from the training rows. MDL reads the classes, so
    this lowers their mean error there by about 0.02. The study as stated takes the training rows.
  - >-
    On the 39 small datasets, ten repeats of TAN miss the printed error by 0.018 on average with the
    m-estimate, and by 0.009 with the shrinkage that also fits the AnDE paper. With tae's two columns
    as numbers NB misses by 0.065, and as labels by 0.008. With breast-w's attributes as numbers TAN
    misses the RMSE by 0.030, and as labels by 0.010.
  - >-
    Its p-values are two-tailed: it prints 0.038 for 2/0/10, where one tail gives 0.019. From section
    5.4 on, WANBIA means WANBIA-MSE. Its A1DE is our AODE.
  - >-
    The appendix rebuilds every record of Tables 12 to 14 and 16 over all datasets. Those of Tables 17
    to 19 count 72 datasets where the appendix has 73, and it gives WANBIA more wins than they do.
    Tables 5 to 10 skip missing values, so the appendix does not hold their cells.
  - >-
    The summary says that WANBIA has significantly lower variance than most other ways to weight or
    select attributes. Tables 9 to 11 show that against two of nine, and WANBIA loses more often than
    it wins against six.
  - >-
    Both regressions are scikit-learn's, on an indicator for each discretized value. Without a
    penalty, separable classes have no best fit, so the result depends on when the search stops.
left_out:
  The remark in Section 6 that WANBIA adds no undue variance: >-
    The authors set no limit on what is undue, and their Table 7 finds the rise significant. We judge
    only that it rises.
  Fourteen of the 73 datasets: >-
    We lack Localization, Musk1, Musk2, Pioneer, Wall-following and Yeast. Our Covertype, Poker-hand
    and optdigits are not the paper's. Adult, Census-income, Connect-4, Letter and Thyroid cost too
    much. That leaves 5 of its 12 large datasets, so the records over all datasets lean to the small
    ones, where the paper finds WANBIA at its best.
  Logistic regression on four datasets: It costs too much on nettalk-phoneme, pendigits, satellite and shuttle.
  Regularized logistic regression on all but nine datasets: >-
    Tuning takes 40 fits for each fold, which costs too much beyond the ten smallest. On one of those,
    contact-lenses, an inner fold can hold a single class, which scikit-learn refuses. Its records and
    its conclusion rest on the other nine.
  Tables 5 to 10 on datasets of over 1,000 rows, and Table 5 at weights other than 0.1, 0.5 and 0.9: >-
    They cost too much, and so the rest has 10 repeats in place of 20. The paper prints no cells for
    these tables, so their records of 73 datasets cannot be compared with ours of 39, and only the
    direction of each is judged.
  Table 11, Figure 5, and SBC and SB in Table 9: We do not have FNB, nor those two weightings.
  The printed times of Tables 24 and 25, and Figures 6 to 10: They are of another machine and program.
  Figures 1 to 4: They print no values. Table 5 has the records behind Figures 2 and 3.
  Tables 1 to 3: They hold no results.
