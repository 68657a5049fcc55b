title: K-dependence Bayesian classifier ensemble
citation: Duan and Wang (2017). Entropy 19(12), 651.
studies: [main, as-stated, bias-variance, avg-cmi, poker-curves, sensitivity]
printed_repeats: {main: 1, avg-cmi: 1}
as_stated: {study: as-stated, draw: "t_test:0.05", others: {avg-cmi: as-stated}}
draw: "relative:0.05"
tables:
  4: &decomposed {study: bias-variance}
  5: *decomposed
  A2: *decomposed
  A3: *decomposed
  Section 4.2: {study: avg-cmi}
unsure:
  anneal: Annealing has two versions of the same shape, and the paper does not say which it used.
  glass-3: Table 1 gives three classes, but not how the original ones were merged.
  heart-statlog: Table 1 gives Heart 12 attributes, and ours has 13.

claims:
  - {where: Section 4.3 and Table 3, says: KDF tends to make fewer mistakes than TAN., kind: record, pair: [KDF, TAN]}
  - {where: Section 4.3, says: KDF tends to make fewer mistakes than KDB., kind: record, pair: [KDF, KDB]}
  - {where: Abstract, says: KDF tends to make fewer mistakes than AODE., kind: record, pair: [KDF, AODE]}
  - {where: Abstract, says: KDF tends to make fewer mistakes than ATAN., kind: record, pair: [KDF, ATAN]}
  - {where: Section 4.3, says: AODE tends to make fewer mistakes than naive Bayes., kind: record, pair: [AODE, NB]}
  - {where: Section 4.3, says: Averaging does not make ATAN better than TAN., kind: level, or_better: true, pair: [TAN, ATAN]}
  - where: Section 4.1
    says: KDF's order of attributes often lowers KDB's error, though not on nursery, kr-vs-kp and poker-hand.
    kind: record
    pair: [KDBS, KDB]
    subset: {without: [nursery, kr-vs-kp, poker-hand]}
  - where: Section 4.2
    says: The attributes that KDF links depend on each other more strongly than those that KDB links.
    kind: record
    study: avg-cmi
    pair: [KDF, KDB]
    printed: 35/1/4
    significant: true
  - where: Section 4.3.1
    says: >-
      KDF's error is close to that of a forest of 100 trees, except on vowel, tic-tac-toe, promoters
      and sign, where the forest is ahead, and on anneal, where KDF is.
    kind: level
    margin: 0.01
    pair: [KDF, RF100]
    subset: {without: [vowel, tic-tac-toe, promoters, sign, anneal]}
  - where: Section 4.3.1
    says: Except on vowel and sign, KDF at least keeps up with RFn, a forest said to have as many trees as KDF has networks.
    kind: level
    or_better: true
    pair: [KDF, RFn]
    subset: {without: [vowel, sign]}
  - where: Section 4.3.2
    says: KDF has less systematic error (bias) than AODE more often than not, but not significantly so.
    kind: record
    study: bias-variance
    metric: bias
    pair: [KDF, AODE]
    significant: false
  - where: Section 4.3.3
    says: KDF tends to vary less with the training sample (variance) than KDB.
    kind: record
    study: bias-variance
    metric: variance
    pair: [KDF, KDB]
    significant: true
  - {where: Figure 10, says: "With more than 4,096 poker hands to learn from, KDF's networks disagree less.", kind: falls, study: poker-curves, metric: diversity, learner: KDF, sizes: [4096, 524288]}
  - {where: Figure 10, says: KDF makes fewer mistakes with more poker hands to learn from., kind: falls, study: poker-curves, metric: zero_one_loss, learner: KDF, sizes: [4096, 524288]}

fitted:
  - A draw is a difference of at most 5% of the larger value.
  - KDF chooses further parents as in the paper's example. Step 2(e) of its Algorithm 2 gives some nodes one fewer.
  - The forests see undiscretized data.
  - RFn has a tree per class, where the paper says one per attribute.
  - Probabilities are m-estimates with m = 1, and folds are not stratified.
  - A node drops its weakest parent when the parents' values never occurred together.
  - Bias and variance come from one test set and ten training samples, all of 1,000 rows.
  - The attributes of breast-w are nominal.

reasons:
  - datasets: anneal
    learners: [RF100, RFn]
    says: >-
      The paper's forests seem to have seen the version of anneal that has missing values. On that
      one, a cross-validation of ours gives 0.043 for RF100 and 0.066 for RFn, where it prints
      0.0479 and 0.0568. On this one we get 0.004 and 0.010.
  - datasets: [nursery, spambase, thyroid]
    learners: KDBS
    says: >-
      The paper's KDBS may have chosen parents by step 2(e) of its Algorithm 2. With `parent_rule:
      ancestors_literal`, a cross-validation of ours comes within 0.003 on nursery, spambase and
      thyroid, where KDB's rule is off by 0.032, 0.006 and 0.013. That rule does not mend kr-vs-kp,
      and fits sign worse.

notes:
  - >-
    The paper speaks of a sign test, but its records count a difference of at most 5% of the larger
    value as a draw. That rule rebuilds all 46 of them from its own appendix. It says that a draw
    is a difference that is not significant; for 'as stated' we take a paired t-test over the folds
    of one cross-validation.
  - >-
    Its errors come from one cross-validation, so on a small dataset a printed cell owes much to
    chance. It gives no protocol for bias and variance, so Tables 4, 5, A2 and A3 rest on our guess.
  - >-
    It calls KDF close to RF100 on most datasets, by a scatter plot and with no margin. It grants
    that RF100 is better on several, and the four on which it finds large gaps are the four on which
    we do. By its own rule, its cells give KDF 6 wins, 9 draws and 23 losses against RF100.
  - >-
    It gives two rules for KDF's parents. With d ancestors to choose from, its example takes
    min(d, k - 1) further parents, and step 2(e) of Algorithm 2 takes min(d, k) - 1. The printed
    errors fit the example slightly better, so the main study follows that, and the study as stated
    follows the algorithm. The claim of Section 4.2 turns on this choice.
  - >-
    It names no smoothing. Its numbers fit m = 1, unstratified folds, and dropping a node's weakest
    parent when the parents' values never occurred together.
  - >-
    Its forests seem to have seen undiscretized data: it prints 0.0172 for RF100 on vowel, where
    every other learner but RFn is above 0.12.
  - >-
    Its RFn seems to have had a tree per class: it prints 0.3208 on promoters, which has 57
    attributes and two classes, against 0.0943 for RF100. On the 33 datasets of up to 20,000 rows,
    the median gap from its errors is 0.006 with a tree per class and 0.019 with one per attribute.
    So only the result as stated sets KDF against a forest with as many trees.
  - >-
    We found no reading of KDBS that fits clearly better than the one it words. We tried seven
    orders of the attributes, with KDB's and KDF's rules for parents, on the same 33 datasets. The
    mean gap from its errors is 0.016 as worded, and from 0.013 to 0.017 otherwise. On kr-vs-kp
    every reading errs at least 0.02 less than it prints.
  - >-
    Its errors on Waveform, about 0.02, are far below the least possible error on Breiman's
    generator, about 0.14, so that was some other data. Our waveform and poker-hand are generated
    stand-ins; they count in our records, but their cells are not compared.
  - >-
    It prints Avg_CMI for vowel alone. By its own formula we get its value for KDF, but a higher one
    for KDB, so its count of wins may rest on another computation for KDB.
  - >-
    It names no base for the logarithm in its entropy diversity, whose peak it gives as about 0.48.
    Ours is in bits, and peaks at 1.28.
  - >-
    It says of Figure 10 that KDF's error improves with more hands. Ours falls from 0.42 at 4,096
    hands to 0.20 at 32,768, and then stays between 0.19 and 0.22, near the 0.2204 that it prints
    for the whole dataset. The claim compares the two ends alone.
left_out:
  The abstract's claim that KDF's members are diverse and complementary: >-
    It names no rival and no level to test against. We judge what the paper offers in support: the
    curves of Figure 10, and KDF's lead over a single KDB.
  Figures 1 to 6: They are diagrams, and hold no results.
