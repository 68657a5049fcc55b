title: Lazy learning of Bayesian rules
citation: Zheng and Webb (2000). Machine Learning 41, 53–84.
studies: [main, sensitivity, lazy-tree]
draw: "decimals:3"
tails: one

claims:
  - {where: Section 5.3, says: LBR has the lowest mean error of the seven learners., kind: best, learner: LBR}
  - {where: Abstract and section 5.3, says: LBR has lower error than NB., kind: record, pair: [LBR, NB], printed: 14/13/2}
  - {where: Abstract and Figure 1, says: LBR has lower error than C4.5., kind: record, pair: [LBR, C4.5], printed: 19/1/9}
  - {where: Abstract and Figure 3, says: LBR has lower error than a Bayesian tree., kind: record, pair: [LBR, BT], printed: 19/4/6}
  - {where: Abstract and Figure 2, says: LBR has lower error than BSEJ., kind: record, pair: [LBR, BSEJ], printed: 19/2/8}
  - {where: Abstract and Figure 2, says: "LBR has lower error than BSE more often than not, but not significantly.", kind: record, pair: [LBR, BSE], printed: 16/3/10}
  - {where: Abstract and Figure 3, says: LBR has lower error than a lazy decision tree., kind: record, pair: [LBR, LazyTree], printed: 23/1/5}
  - {where: Section 5.3, says: LBR cuts NB's error by 9% on average., kind: ratio, pair: [LBR, NB], printed: 0.91}
  - {where: Section 5.3, says: In nine domains LBR adds no condition to any rule., kind: zeros, metric: rule_length, learner: LBR, printed: 9}

notes:
  - >-
    Our copy of the paper has lost the numbers of its per-domain tables, so there are no cells to
    compare. We count errors that are equal to a tenth of a percent as a draw.
  - >-
    For the same reason the version of nine datasets is our choice: anneal, echocardiogram, glass,
    colic, vote, hypothyroid, the LED sample, the target of solar-flare, and splice.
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
  Table 1: It is the algorithm, and holds no results.
  All after Table 5: Our copy of the paper ends there. The study reports rule lengths and times all the same.
