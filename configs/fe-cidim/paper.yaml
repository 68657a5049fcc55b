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

claims:
  - {where: Section 5, says: FE-CIDIM is faster than E-CIDIM., kind: record, metric: train_time, pair: [FE-CIDIM-20, E-CIDIM-20], draw: "relative:0.05"}
  - {where: Section 5, says: FE-CIDIM's trees are smaller than E-CIDIM's., kind: record, metric: leaves, pair: [FE-CIDIM-20, E-CIDIM-20], draw: &two "decimals:2"}
  - {where: Section 5, says: FE-CIDIM is about as accurate as E-CIDIM., kind: level, margin: 0.01, pair: [FE-CIDIM-20, E-CIDIM-20]}
  - {where: Section 5, says: E-CIDIM's trees are mostly smaller than bagging's., kind: record, metric: leaves, pair: [E-CIDIM-20, Bagging-20], draw: *two}
  - {where: Section 5, says: E-CIDIM's trees are smaller than boosting's., kind: record, metric: leaves, pair: [E-CIDIM-20, Boosting-20], draw: *two}
  - {where: Section 6, says: E-CIDIM is about as accurate as bagging., kind: level, margin: 0.01, pair: [E-CIDIM-20, Bagging-20]}
  - {where: Section 6, says: E-CIDIM is about as accurate as boosting., kind: level, margin: 0.01, pair: [E-CIDIM-20, Boosting-20]}
  - {where: Section 6, says: E-CIDIM takes longer than bagging., kind: order, metric: train_time, learners: [Bagging-20, E-CIDIM-20]}
  - {where: Section 6, says: E-CIDIM takes longer than boosting., kind: order, metric: train_time, learners: [Boosting-20, E-CIDIM-20]}
  - {where: Table 5, says: An ensemble is more accurate than one CIDIM tree., kind: record, study: single-tree, pair: [E-CIDIM-20, CIDIM]}
  - {where: Abstract, says: FE-CIDIM too is more accurate than one CIDIM tree., kind: record, study: single-tree, pair: [FE-CIDIM-20, CIDIM]}
  - {where: Table 1, says: Voting by rule is more accurate than voting by tree., kind: order, study: voting, learners: [E-CIDIM(voting=rule), E-CIDIM(voting=tree)]}
  - {where: Table 2, says: Keeping more trees raises the accuracy., kind: order, study: trees, learners: [E-CIDIM(n_trees=20), E-CIDIM(n_trees=10), E-CIDIM(n_trees=5)]}
  - {where: Table 2, says: Keeping more trees makes them smaller., kind: order, study: trees, metric: leaves, learners: [E-CIDIM(n_trees=20), E-CIDIM(n_trees=10), E-CIDIM(n_trees=5)]}
  - {where: Table 3, says: Fewer attempts give smaller trees., kind: order, study: attempts, metric: leaves, learners: &attempts [E-CIDIM(attempts=5), E-CIDIM(attempts=10), E-CIDIM(attempts=20)]}
  - {where: Table 3, says: Fewer attempts give more accurate ensembles., kind: order, study: attempts, learners: *attempts}
  - {where: Table 4, says: A lower factor is faster., kind: order, study: factor, metric: train_time, learners: &factors [FE-CIDIM(factor=0.5), FE-CIDIM(factor=0.8), FE-CIDIM(factor=1.0)]}
  - {where: Table 4, says: A lower factor gives smaller trees., kind: order, study: factor, metric: leaves, learners: *factors}

fitted:
  - Numeric attributes are cut into five bins of equal width.
  - Of the two ways in which our CIDIM can group values, it uses the one that fits.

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
  - Its tables repeat some results. Such a result counts as one cell, however often it is printed.
  - Its deviations are small enough to be over the ten repeats, not the hundred folds. So are ours.
left_out:
  The abstract's claim that CIDIM's trees are small and accurate: >-
    It names no rival, and the paper sets one CIDIM tree beside no other kind of tree. We judge the
    size and accuracy of the ensembles against bagging and boosting.
