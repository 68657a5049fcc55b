title: "FE-CIDIM: fast ensemble of CIDIM classifiers"
citation: >-
  Ramos-Jiménez, del Campo-Ávila and Morales-Bueno (2006). International Journal of Systems Science
  37(13), 939–947.
studies: [main, voting, trees, attempts, factor, single-tree, sensitivity]
tables:
  1: {study: voting}
  2: {study: trees}
  3: {study: attempts}
  4: {study: factor}
  5: {study: single-tree}
unsure:
  balance-scale: &cut The paper cut its numbers into ranges, and does not say how.
  ecoli: *cut
  ionosphere: *cut
  diabetes: *cut
  wdbc: *cut

claims:
  - {where: Section 5, says: FE-CIDIM trains faster than E-CIDIM., kind: record, metric: train_time, pair: [FE-CIDIM-20, E-CIDIM-20], draw: "t_test:0.05", significant: true}
  - {where: Section 5, says: FE-CIDIM's trees are smaller than E-CIDIM's., kind: record, metric: leaves, pair: [FE-CIDIM-20, E-CIDIM-20], draw: "t_test:0.05", significant: true}
  - {where: Section 5, says: "FE-CIDIM is about as accurate as E-CIDIM, apart from ionosphere and diabetes, where it is ahead.", kind: level, pair: [FE-CIDIM-20, E-CIDIM-20], significant: false, subset: {without: [ionosphere, diabetes]}}
  - {where: Section 5, says: "E-CIDIM's trees are smaller than bagging's, balance-scale and kr-vs-kp aside.", kind: record, metric: leaves, pair: [E-CIDIM-20, Bagging-20], draw: "t_test:0.05", significant: true, subset: {without: [balance-scale, kr-vs-kp]}}
  - {where: Section 5, says: "E-CIDIM's trees are smaller than boosting's, balance-scale and kr-vs-kp aside.", kind: record, metric: leaves, pair: [E-CIDIM-20, Boosting-20], draw: "t_test:0.05", significant: true, subset: {without: [balance-scale, kr-vs-kp]}}
  - {where: Section 6, says: E-CIDIM is about as accurate as bagging., kind: level, margin: 0.01, pair: [E-CIDIM-20, Bagging-20]}
  - {where: Section 6, says: E-CIDIM is about as accurate as boosting., kind: level, margin: 0.01, pair: [E-CIDIM-20, Boosting-20]}
  - {where: Section 6, says: E-CIDIM takes longer to train than bagging., kind: order, metric: train_time, learners: [Bagging-20, E-CIDIM-20]}
  - {where: Section 6, says: E-CIDIM takes longer to train than boosting., kind: order, metric: train_time, learners: [Boosting-20, E-CIDIM-20]}
  - {where: Section 5 and Table 5, says: "E-CIDIM, a vote of many CIDIM trees, can be more accurate than one such tree.", kind: record, study: single-tree, pair: [E-CIDIM-20, CIDIM]}
  - {where: Abstract, says: FE-CIDIM too can be more accurate than one CIDIM tree., kind: record, study: single-tree, pair: [FE-CIDIM-20, CIDIM]}
  - {where: Section 3 and Table 1, says: "Weighting each vote by the rule that casts it is more accurate than weighting it by the tree, by a lead that could be chance.", kind: order, study: voting, learners: [E-CIDIM(voting=rule), E-CIDIM(voting=tree)], significant: false}
  - {where: Section 3 and Table 1, says: Equal votes are about as accurate as votes weighted by rule., kind: level, study: voting, pair: [E-CIDIM(voting=uniform), E-CIDIM(voting=rule)], significant: false}
  - {where: Section 3 and Table 2, says: "Keeping more trees usually raises the accuracy, though not on every dataset.", kind: order, study: trees, learners: [E-CIDIM(n_trees=20), E-CIDIM(n_trees=10), E-CIDIM(n_trees=5)]}
  - {where: Section 3 and Table 2, says: Keeping more trees makes them smaller., kind: order, study: trees, metric: leaves, learners: [E-CIDIM(n_trees=20), E-CIDIM(n_trees=10), E-CIDIM(n_trees=5)]}
  - {where: Section 3 and Table 3, says: Giving up the search for better trees sooner leaves smaller trees., kind: order, study: attempts, metric: leaves, learners: &attempts [E-CIDIM(attempts=5), E-CIDIM(attempts=10), E-CIDIM(attempts=20)]}
  - {where: Section 3 and Table 3, says: Giving up the search for better trees sooner raises the accuracy., kind: order, study: attempts, learners: *attempts}
  - {where: Section 4 and Table 4, says: A stricter bar for new trees (a lower factor) makes training faster., kind: order, study: factor, metric: train_time, learners: &factors [FE-CIDIM(factor=0.5), FE-CIDIM(factor=0.8), FE-CIDIM(factor=1.0)]}
  - {where: Section 4 and Table 4, says: A stricter bar for new trees gives smaller trees., kind: order, study: factor, metric: leaves, learners: *factors}
  - {where: Section 4 and Table 4, says: A stricter bar for new trees leaves the accuracy about the same., kind: level, study: factor, pair: [FE-CIDIM(factor=0.5), FE-CIDIM(factor=1.0)], significant: false}

fitted:
  - Numeric attributes are cut into five bins of equal width.
  - Of the two ways in which our CIDIM can group values, it uses the one that fits.
  - Where classes tie at a leaf, our CIDIM counts only the first as right. The paper's Equation 1 counts them all.
  - Our CIDIM also groups values that have no order, which fits the paper's leaves on mushroom.

reasons:
  - datasets: wdbc
    learners: [Bagging-20, Boosting-20]
    says: >-
      The paper seems to have cut wdbc into more bins than our five. With seven, a cross-validation
      of ours gives 55.5 leaves for bagging and 84.0 for boosting, where it prints 56.51 and 82.35,
      and boosting is 95.1% accurate, where it prints 95.38%.
  - datasets: ionosphere
    learners: [Bagging-20, Boosting-20]
    says: >-
      The paper seems to have cut ionosphere into more bins than our five. With six, a
      cross-validation of ours gives 38.2 leaves for bagging and 49.3 for boosting, where it prints
      40.20 and 51.39, and bagging is 88.6% accurate, where it prints 88.88%.
  - datasets: ecoli
    learners: [Bagging-20, Boosting-20]
    says: >-
      The paper seems to have cut ecoli into more bins than our five, though no one number fits both
      learners. It prints 65.85 leaves for bagging and 89.73 for boosting. A cross-validation of
      ours gives 68.4 and 77.8 with six bins, and 78.8 and 86.6 with seven.

notes:
  - >-
    The paper does not say how it discretized. We use five bins of equal width for every dataset,
    which fit its leaf counts better than ten. Its bagged trees suggest four to seven, varying by
    dataset. Since that choice looked at the printed numbers, the five nominal datasets
    (breast-cancer, car, kr-vs-kp, mushroom and nursery) are the strict check.
  - >-
    It describes CIDIM only in outline, and we found no code. How values are grouped, and when a
    node is expanded, are our reading: of the two groupings that CIDIM offers, the one that fits.
  - >-
    On the five nominal datasets its bagged trees have fewer leaves than ours. We draw a true
    bootstrap; the Weka of its day may not have.
  - >-
    Table 1 says that it used 0 failed attempts. That is a misprint for 10: its accuracies under
    uniform voting are those of Table 2 for ten trees and ten attempts.
  - >-
    Where it says significant, it means a t-test at 5% on each dataset. It runs no test over the
    datasets, and does not say whether its test is paired, how many tails it has, or whether it
    takes the hundred folds or the ten repeats. Ours is paired and two-tailed. Our copy has lost the marks.
  - Its tables repeat some results. Such a result counts as one cell, however often it is printed.
  - Its deviations are small enough to be over the ten repeats, not the hundred folds. So are ours.
left_out:
  The abstract's claim that CIDIM's trees are small and accurate: >-
    Section 2 repeats it against other tree learners in general, but the paper sets one CIDIM tree
    beside no other kind of tree. We judge the size and accuracy of the ensembles against bagging
    and boosting.
  Section 5 on E-CIDIM often being more accurate than bagging or boosting: >-
    It gives no count and names no datasets, and our copy has lost the marks of Table 6.
