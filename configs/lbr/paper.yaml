title: Lazy learning of Bayesian rules
citation: Zheng and Webb (2000). Machine Learning 41, 53–84.
studies: [main, sensitivity, lazy-tree]
draw: "decimals:3"
tails: one
not_comparable:  # our copy has lost the numbers of Table 2, so these versions are our choice
  anneal: One version treats "not applicable" as a value, and another as missing. We use the first.
  echocardiogram: Several reductions of the original file exist. Ours has 131 rows.
  glass: Some papers merge its classes into three. We keep the six that occur.
  heart-c-2: The original has five grades of disease. We use the usual two classes.
  colic: Its versions differ in their columns and in what is predicted.
  vote: One version treats an unknown vote as missing, and another as a value. We use the first.
  hypothyroid-3163: Two datasets have this name. We use the one with two classes.
  led24: It is generated at random, and we know neither the paper's sample nor its size.
  solar-flare-c: The paper does not say what it predicts. We predict whether a common flare occurs.
  soybean: It is used with 307 rows or with 683. We use 683.
  splice: Some papers leave out the rows with ambiguous letters. We keep them.

claims:
  - {where: Section 5.3, says: "Averaged over the 29 datasets, LBR makes the fewest errors of the seven methods.", kind: best, learner: LBR}
  - {where: Abstract and section 5.3, says: "LBR beats naive Bayes (NB) on more datasets than it loses on.", kind: record, pair: [LBR, NB], printed: 14/13/2, significant: true}
  - {where: Section 5.3 and Table 5, says: "LBR still beats NB more often than it loses when gaps that could be chance count as ties.", kind: record, pair: [LBR, NB], draw: "t_test:0.05:one_tailed", printed: 7/22/0, significant: true}
  - {where: Abstract and Figure 1, says: "LBR beats a decision tree (C4.5) on more datasets than it loses on.", kind: record, pair: [LBR, C4.5], printed: 19/1/9, significant: true}
  - {where: Abstract and Figure 3, says: "LBR beats a tree with naive Bayes at its leaves (BT) on more datasets than it loses on.", kind: record, pair: [LBR, BT], printed: 19/4/6, significant: true}
  - {where: Abstract and Figure 2, says: "LBR beats naive Bayes that drops or merges columns (BSEJ) on more datasets than it loses on.", kind: record, pair: [LBR, BSEJ], printed: 19/2/8, significant: true}
  - {where: Abstract and Figure 2, says: "LBR beats naive Bayes that drops columns (BSE) more often than it loses, by a lead that could be chance.", kind: record, pair: [LBR, BSE], printed: 16/3/10, significant: false}
  - {where: Abstract and Figure 3, says: "LBR beats a tree grown anew for each prediction (LazyTree) on more datasets than it loses on.", kind: record, pair: [LBR, LazyTree], printed: 23/1/5, significant: true}
  - {where: Section 5.3, says: "On the average dataset, LBR makes 9% fewer errors than NB.", kind: ratio, pair: [LBR, NB], printed: 0.91}
  - {where: Section 5.3, says: "On nine datasets LBR never narrows down its training rows, and so is plain NB.", kind: zeros, metric: rule_length, learner: LBR, printed: 9}

notes:
  - >-
    Our copy of the paper has lost the numbers of its per-domain tables, so there are no cells to
    compare. The paper does not say how close two errors must be to tie. We count those that are
    equal to a tenth of a percent as a draw.
  - >-
    Our copy has also lost the level of the t-test on each dataset. We take 5%, the level of the
    paper's sign test against NB.
  - >-
    The paper gives LazyTree the techniques of LazyDT, and calls LazyDT's conditions attribute-value
    pairs, which is its term for `attribute = value`. We use such tests. LazyDT's own program offers
    them, but by default tests `attribute != value`. The lazy-tree study compares the two.
  - >-
    Under either kind of test, LazyTree does badly on splice and leans to one class on promoters. Its
    gain counts the purity of the rows kept and not their number, so a row that lacks one mark of a
    class is soon parted from that class.
  - C4.5 gets the same discretized data as the others. The paper's text allows that or raw data.
left_out:
  The abstract on computation: It calls LBR's requirements reasonable, and sets no bound. The study shows times.
  The abstract on small disjuncts: >-
    It expects a Bayesian tree to err more at leaves with few training rows. Our copy lacks the
    evidence, in section 5.5, and BT does not report its errors by leaf.
  The abstract on Bayes theorem: The weaker assumption of independence is derived, not measured.
  Section 5.3 on the other four ties with NB: It bounds the length of LBR's rules there, but our copy has lost the number.
  Table 1: It is the algorithm, and holds no results.
  All after Table 5: Our copy of the paper ends there. The study reports rule lengths and times all the same.
