title: Self-adaptive attribute weighting for naive Bayes classification
citation: Wu, Pan, Zhu, Cai, Zhang and Zhang (2015). Expert Systems with Applications 42.
studies: [main, as-stated, auc, auc-as-stated, cll, cll-as-stated, sensitivity]
printed_repeats: {auc: 1}
as_stated:
  study: as-stated
  others: {auc: auc-as-stated, cll: cll-as-stated}
  metrics: {auc_declared_pairs: auc}
draw: "corrected_t_test:0.05"
tables:
  4: {study: auc}
not_comparable:
  letter-20pct: &sample Our sample of a fifth of the rows is not the paper's.
  mushroom-20pct: *sample
  waveform-5000-20pct: *sample
unsure:
  letter: &whole Table 2 lists all its rows, but the printed results fit a sample of a fifth.
  mushroom: *whole
  waveform-5000: *whole

claims:
  - {where: Abstract and Table 3, says: AISWNB is more accurate than plain naive Bayes (NB)., kind: record, pair: [AISWNB, NB], printed: 11/25/0, significant: true}
  - {where: Abstract and Table 3, says: AISWNB is more accurate than naive Bayes on selected columns (SBC)., kind: record, pair: [AISWNB, SBC], printed: 10/26/0, significant: true}
  - {where: Abstract and Table 3, says: AISWNB is more accurate than weighting by correlation (CFSWNB)., kind: record, pair: [AISWNB, CFSWNB], printed: 8/28/0, significant: true}
  - {where: Abstract and Table 3, says: AISWNB is more accurate than weighting by gain ratio (GRWNB)., kind: record, pair: [AISWNB, GRWNB], printed: 9/27/0, significant: true}
  - {where: Abstract and Table 3, says: AISWNB is more accurate than weighting by mutual information (MIWNB)., kind: record, pair: [AISWNB, MIWNB], printed: 11/25/0, significant: true}
  - {where: Abstract and Table 3, says: AISWNB is more accurate than weighting by nearby rows (ReFWNB)., kind: record, pair: [AISWNB, ReFWNB], printed: 14/22/0, significant: true}
  - {where: Abstract and Table 3, says: AISWNB is more accurate than weighting by decision trees (TreeWNB)., kind: record, pair: [AISWNB, TreeWNB], printed: 8/28/0, significant: true}
  - {where: Abstract and Table 3, says: AISWNB is more accurate than random weights (RMWNB)., kind: record, pair: [AISWNB, RMWNB], printed: 15/21/0, significant: true}
  - {where: Abstract and Table 4, says: AISWNB ranks cases by their likely class (AUC) better than NB., kind: record, study: auc, pair: [AISWNB, NB], printed: 15/20/1, significant: true}
  - {where: Abstract and Table 4, says: AISWNB ranks cases by their likely class (AUC) better than SBC., kind: record, study: auc, pair: [AISWNB, SBC], printed: 10/26/0, significant: true}
  - {where: Abstract and Table 4, says: AISWNB ranks cases by their likely class (AUC) better than CFSWNB., kind: record, study: auc, pair: [AISWNB, CFSWNB], printed: 8/28/0, significant: true}
  - {where: Abstract and Table 4, says: AISWNB ranks cases by their likely class (AUC) better than GRWNB., kind: record, study: auc, pair: [AISWNB, GRWNB], printed: 8/28/0, significant: true}
  - {where: Abstract and Table 4, says: AISWNB ranks cases by their likely class (AUC) better than MIWNB., kind: record, study: auc, pair: [AISWNB, MIWNB], printed: 6/30/0, significant: true}
  - {where: Abstract and Table 4, says: AISWNB ranks cases by their likely class (AUC) better than ReFWNB., kind: record, study: auc, pair: [AISWNB, ReFWNB], printed: 7/29/0, significant: true}
  - {where: Abstract and Table 4, says: AISWNB ranks cases by their likely class (AUC) better than TreeWNB., kind: record, study: auc, pair: [AISWNB, TreeWNB], printed: 7/28/1, significant: true}
  - {where: Abstract and Table 4, says: AISWNB ranks cases by their likely class (AUC) better than RMWNB., kind: record, study: auc, pair: [AISWNB, RMWNB], printed: 17/19/0, significant: true}
  - {where: Abstract, says: AISWNB estimates probabilities better than NB., kind: record, study: cll, pair: [AISWNB, NB], significant: true}
  - {where: Abstract, says: AISWNB estimates probabilities better than SBC., kind: record, study: cll, pair: [AISWNB, SBC], significant: true}
  - {where: Abstract, says: AISWNB estimates probabilities better than CFSWNB., kind: record, study: cll, pair: [AISWNB, CFSWNB], significant: true}
  - {where: Abstract, says: AISWNB estimates probabilities better than GRWNB., kind: record, study: cll, pair: [AISWNB, GRWNB], significant: true}
  - {where: Abstract, says: AISWNB estimates probabilities better than MIWNB., kind: record, study: cll, pair: [AISWNB, MIWNB], significant: true}
  - {where: Abstract, says: AISWNB estimates probabilities better than ReFWNB., kind: record, study: cll, pair: [AISWNB, ReFWNB], significant: true}
  - {where: Abstract, says: AISWNB estimates probabilities better than TreeWNB., kind: record, study: cll, pair: [AISWNB, TreeWNB], significant: true}
  - {where: Abstract, says: AISWNB estimates probabilities better than RMWNB., kind: record, study: cll, pair: [AISWNB, RMWNB], significant: true}

fitted:
  - AISWNB's search takes full steps, and scores on all the training rows.
  - SBC selects attributes by correlation, where the paper describes bagged trees.
  - Letter, mushroom and waveform-5000 are samples of a fifth of the rows.
  - AUC is the mean over all declared pairs of classes, where the paper gives Hand and Till's.
  - The table of AUC comes from one cross-validation, not ten.
  - Probabilities are Laplace's estimates, which our copy of the paper does not name.
  - The formulas of the rival weightings, which the paper gives only in words, were chosen for their fit.

notes:
  - >-
    Letter, mushroom and waveform-5000 were evidently samples of about a fifth, which the paper does
    not say: it prints 65.80 for NB on letter, which has 70.1 on all rows, and deviations that fit a
    sample. Imputation and ten bins of equal width are fitted on all rows.
  - >-
    The search as written, with a step of 1 less the affinity and a fifth of the training rows held
    out to score on, falls short of the printed accuracies. Full steps, scored on all the training
    rows, fit them best of the readings that we tried. The three studies as stated have the
    search as written, with its threshold of 0.001, and all rows. They leave out CFSWNB, GRWNB, MIWNB
    and ReFWNB, whose formulas we chose for their fit.
  - >-
    Its SBC column fits correlation-based feature selection, with the locally predictive attributes
    added. Over the 33 datasets that we can compare, the median gap from its accuracies is 0.2
    points, against 1.6 for the bagged trees that it describes. Nine other settings of the trees,
    and Langley and Sage's forward selection, leave 0.6 or more.
  - >-
    Its AUC is not Hand and Till's, but the mean over all declared pairs of classes, with 1 for a
    pair that lacks one class and 0.5 for one that lacks both. That is why it prints 84.17 for NB on
    heart-c, where three declared classes never occur. The deviations of that table look like one
    cross-validation, not ten.
  - >-
    It gives the other weightings without formulas. Our copy names no test, level or tails for its
    marks, which are for single datasets, and holds no test over the datasets. The formulas are our
    reading, and we use the corrected t-test, the default of Weka, in which it was written.
    It prints no records; those shown as printed are counted from its marks.
  - >-
    The abstract speaks of AISWNB's rivals as a group, and of 42 datasets. We take the eight rivals
    of section 5.1.2 one by one. Our copy ends before the prose on the results, so any exceptions
    that the authors make there are unknown to us.
left_out:
  Section 4.1.2 on the rival weightings: >-
    It says that most fall short on at least one of the three measures. Our copy lacks the evidence,
    in section 5.2.1.
  Table 1 and Figures 1 and 2: They explain the method, and hold no results.
  The study of images: >-
    Its six Corel feature sets are not available, so the abstract's claims are judged on the 36
    other datasets alone. The config images.yaml runs its protocol on your own feature files.
  All after Table 4: >-
    Our copy of the paper ends there. The study cll reports conditional log-likelihood all the same,
    with no printed numbers beside it.
