# The papers' forms of some datasets. A recipe holds the same keys as an entry of a config.

abalone-3:
  rows: 4177
  attributes: 8
  classes: 3
  about: Up to 8 rings, 9 or 10, and 11 or more.
  recipe:
    dataset: abalone-rings
    merge_classes:
      young: [1, 2, 3, 4, 5, 6, 7, 8]
      middle: [9, 10]
      old: [11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29]

breast-w-nominal:
  rows: 699
  attributes: 9
  classes: 2
  about: Each attribute is nominal, with ten values, as in the AnDE and KDF papers.
  recipe:
    dataset: breast-w
    labels:
      Clump_Thickness: &grades [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]
      Cell_Size_Uniformity: *grades
      Cell_Shape_Uniformity: *grades
      Marginal_Adhesion: *grades
      Single_Epi_Cell_Size: *grades
      Bare_Nuclei: *grades
      Bland_Chromatin: *grades
      Normal_Nucleoli: *grades
      Mitoses: *grades

cardiotocography-10:
  rows: 2126
  attributes: 21
  classes: 10
  about: The class is the heart rate's pattern.
  recipe: {dataset: cardiotocography, target: pattern, keep_ids: true, drop: [NSP]}

census-income-unweighted:
  rows: 299285
  attributes: 40
  classes: 2
  about: Without the survey weight, as in the AnDE paper.
  recipe: {dataset: census-income, drop: [instance_weight]}

colic-orig-with-id:
  rows: 368
  attributes: 27
  classes: 2
  about: The hospital number stays an attribute, as in the AISWNB paper.
  recipe: {dataset: colic-orig, keep_ids: true}

glass-3:
  rows: 214
  attributes: 9
  classes: 3
  about: The three groups of the UCI description, as in the AnDE and KDF papers.
  recipe:
    dataset: glass
    merge_classes:
      float: [build wind float, vehic wind float]
      non-float: [build wind non-float, vehic wind non-float]
      other: [containers, tableware, headlamps]

hayes-roth-nominal:
  rows: 160
  attributes: 4
  classes: 3
  about: The attributes are nominal, as UCI describes them.
  recipe: {dataset: hayes-roth, nominal: [V1, V2, V3, V4]}

heart-c-2:
  rows: 303
  attributes: 13
  classes: 2
  about: Declares only the two classes that occur, as in the AnDE, KDF and LBR papers.
  recipe: {dataset: heart-c, drop_absent_classes: true}

heart-h-2:
  rows: 294
  attributes: 13
  classes: 2
  about: Declares only the two classes that occur, as in the AnDE and KDF papers.
  recipe: {dataset: heart-h, drop_absent_classes: true}

letter-20pct:
  rows: 4000
  attributes: 16
  classes: 26
  about: &sampled A random fifth of the rows. The AISWNB paper's numbers fit such a sample, but not this very one.
  recipe: {dataset: letter, sample: 0.2}

mushroom-20pct:
  rows: 1625
  attributes: 22
  classes: 2
  about: *sampled
  recipe: {dataset: mushroom, sample: 0.2}

solar-flare-c:
  rows: 1389
  attributes: 10
  classes: 2
  about: Whether there was any C-class flare. The LBR paper does not say which target it used.
  recipe:
    dataset: solar-flare
    drop: [M-class_flares_production_by_this_region, X-class_flares_production_by_this_region]
    merge_classes: {none: [0], some: [1, 2, 3, 4, 5, 6, 8]}

splice-with-id:
  rows: 3190
  attributes: 61
  classes: 3
  about: The instance's name stays an attribute, as the AnDE and AISWNB papers count them.
  recipe: {dataset: splice, keep_ids: true}

tae-nominal:
  rows: 151
  attributes: 5
  classes: 3
  about: The instructor and the course are nominal, which fits the AnDE paper's numbers.
  recipe: {dataset: tae, nominal: [Course_instructor, Course]}

vertebral-column-2:
  rows: 310
  attributes: 6
  classes: 2
  about: Normal or abnormal.
  recipe:
    dataset: vertebral-column
    merge_classes: {Abnormal: [Hernia, Spondylolisthesis]}

waveform-5000-20pct:
  rows: 1000
  attributes: 40
  classes: 3
  about: *sampled
  recipe: {dataset: waveform-5000, sample: 0.2}

zoo-with-id:
  rows: 101
  attributes: 17
  classes: 7
  about: The animal's name stays an attribute, as in the AISWNB paper.
  recipe: {dataset: zoo, keep_ids: true}
