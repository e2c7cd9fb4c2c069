experiment: protocols
networks:
- er-10-2
- er-10-5
- er-10-9
- er-20-2
- er-20-5
- er-20-19
- er-20-10
sample_sizes:
- 500
- 1000
- 100
- 10000
- 20000
- 4000
repetitions: 10
tuning_repetitions: 5
algorithms:
- annealed
- s2
- direct
- direct_unpruned
- ica
- pairwise
- empty
- notears
- ges
- var_sort
- pc
- boss
- flop_oriented
- r2_sort
- ges_bic
- var_lingam
seed: 0
jobs: null
timeout: 1800.0
scheduler: null
figure: null
beside: null
joined: []
data: {}
data_models:
  DirectLiNGAM:
    noise: bach_jordan
    noise_scales:
    - 1.0
    - 1.732
    weights:
    - 0.5
    - 1.5
    scaling: raw
    feedback: 0.0
    lagged: 0.0
    serial: 0.0
    confounders: 0.0
    common_cause: 0.0
    factors: 0
    season: 0.0
    units: 0
    interventions: 0
    spreading: 0.0
    interactions: 0.0
    curved: 0.0
    binary: 0.0
    counts: 0.0
    measurement_error: 0.0
    ratings: 0.0
    skewed: 0.0
    censored: 0.0
    outliers: 0.0
    typos: 0.0
    missing: 0.0
  NOTEARS:
    noise: gaussian
    noise_scales:
    - 1.0
    - 1.0
    weights:
    - 0.5
    - 2.0
    scaling: raw
    feedback: 0.0
    lagged: 0.0
    serial: 0.0
    confounders: 0.0
    common_cause: 0.0
    factors: 0
    season: 0.0
    units: 0
    interventions: 0
    spreading: 0.0
    interactions: 0.0
    curved: 0.0
    binary: 0.0
    counts: 0.0
    measurement_error: 0.0
    ratings: 0.0
    skewed: 0.0
    censored: 0.0
    outliers: 0.0
    typos: 0.0
    missing: 0.0
  DaO:
    noise: exponential
    noise_scales:
    - 1.0
    - 1.0
    weights: onion
    scaling: standardised
    feedback: 0.0
    lagged: 0.0
    serial: 0.0
    confounders: 0.0
    common_cause: 0.0
    factors: 0
    season: 0.0
    units: 0
    interventions: 0
    spreading: 0.0
    interactions: 0.0
    curved: 0.0
    binary: 0.0
    counts: 0.0
    measurement_error: 0.0
    ratings: 0.0
    skewed: 0.0
    censored: 0.0
    outliers: 0.0
    typos: 0.0
    missing: 0.0
  weights from zero:
    noise: exponential
    noise_scales:
    - 1.0
    - 1.414
    weights:
    - 0.0
    - 1.0
    scaling: standardised
    feedback: 0.0
    lagged: 0.0
    serial: 0.0
    confounders: 0.0
    common_cause: 0.0
    factors: 0
    season: 0.0
    units: 0
    interventions: 0
    spreading: 0.0
    interactions: 0.0
    curved: 0.0
    binary: 0.0
    counts: 0.0
    measurement_error: 0.0
    ratings: 0.0
    skewed: 0.0
    censored: 0.0
    outliers: 0.0
    typos: 0.0
    missing: 0.0
methods:
  annealed:
    target: bench.algorithms:AnnealedLiNGAM
    label: Annealed-LiNGAM (ours)
    tolerance: 0.06
  s2:
    target: bench.algorithms:S2LiNGAM
    label: S2-LiNGAM
  direct:
    target: bench.algorithms:DirectLiNGAM
    label: DirectLiNGAM (kernel)
  direct_unpruned:
    target: bench.algorithms:DirectLiNGAM
    base: direct
    label: DirectLiNGAM (kernel), unpruned
    params:
      pruner: none
  ica:
    target: bench.algorithms:ICALiNGAM
    label: ICA-LiNGAM
    tolerance: 0.15
  pairwise:
    target: bench.algorithms:PairwiseLiNGAM
    label: Pairwise-LiNGAM
  empty:
    target: bench.algorithms:EmptyGraph
    label: Empty graph
  notears:
    target: bench.algorithms:notears
    label: NOTEARS
    params:
      lambda1: 0.1
      w_threshold: 0.3
    lags: 0
    tolerance: 0.06
  ges:
    target: bench.algorithms:ges
    label: GES
    params:
      penalty: 2.0
    partly_directed: true
    requires:
      module: andrey
      extra: null
  var_sort:
    target: bench.algorithms:SortAndPrune
    label: Sort by variance
    params:
      key: variance
  pc:
    target: bench.algorithms:pc
    label: PC
    params:
      alpha: 0.05
    partly_directed: true
    requires:
      module: andrey
      extra: null
  boss:
    target: bench.algorithms:boss
    label: BOSS
    params:
      penalty: 2.0
      starts: 5
    partly_directed: true
    requires:
      module: andrey
      extra: null
  flop_oriented:
    target: bench.algorithms:flop
    label: FLOP, oriented
    params:
      penalty: 2.0
      restarts: 50
      orient: true
    requires:
      module: flopsearch
      extra: rivals
    tolerance: 0.1
  r2_sort:
    target: bench.algorithms:SortAndPrune
    label: Sort by R²
    params:
      key: r2
  ges_bic:
    target: bench.algorithms:ges
    base: ges
    label: GES, plain BIC
    params:
      penalty: 1.0
    partly_directed: true
    requires:
      module: andrey
      extra: null
  var_lingam:
    target: bench.algorithms:var_lingam
    label: VARLiNGAM
    params:
      lags: 3
      criterion: bic
    requires:
      module: lingam
      extra: null
tables:
  light-tunnel: {}
  light-tunnel-interventions: {}
  finance-40: {}
  finance-20: {}
graphs: {}
protocols:
  DirectLiNGAM:
    networks:
    - er-10-2
    - er-10-5
    - er-10-9
    - er-20-2
    - er-20-5
    - er-20-19
    data: DirectLiNGAM
    sample_sizes:
    - 500
    - 1000
    algorithms:
    - annealed
    - s2
    - direct
    - direct_unpruned
    - ica
    - pairwise
    - empty
    scores:
    - absolute_weight_error
    average: median
    note: 'After the code of Shimizu and others (2011). Reconstructed: the numbers
      of nodes and rows are our choice, a graph has exactly its mean degree, and a
      noise''s standard deviation is uniform where they draw its variance from 1 to
      3. We had no copy of their table, so it is not quoted.'
  NOTEARS:
    networks:
    - er-20-2
    data: NOTEARS
    sample_sizes:
    - 100
    - 500
    algorithms:
    - annealed
    - s2
    - pairwise
    - notears
    - ges
    - var_sort
    - empty
    scores:
    - shd
    - recall
    note: The example of Zheng and others' code, which DAGMA's repeats with 500 rows.
      Each published number is for one data set, and ours are for others. The noise
      is Gaussian, so methods that need non-Gaussian noise can only guess directions.
    published:
    - method: NOTEARS
      algorithm: notears
      network: er-20-2
      n: 100
      scores:
        shd: '0'
        recall: '1.0'
      source: The README of github.com/xunzheng/notears, "Running a simple demo"
    - method: DAGMA
      network: er-20-2
      n: 500
      scores:
        shd: '0'
        recall: '1.0'
      source: An early README of github.com/kevinsbello/dagma, "Running DAGMA"
  DaO:
    networks:
    - er-20-10
    data: DaO
    sample_sizes:
    - 100
    - 1000
    algorithms:
    - annealed
    - s2
    - pairwise
    - direct
    - notears
    - pc
    - ges
    - boss
    - flop_oriented
    - r2_sort
    - empty
    scores:
    - f1
    - skeleton_f1
    note: 'Andrews and Kummerfeld''s DAG adaptation of the onion method. Reconstructed:
      we draw the data ourselves, after github.com/bja43/DaO_simulation, and leave
      out its scale-free graphs. We had no copy of their results, so none is quoted.'
  DaO's comparison:
    networks:
    - er-20-10
    data: weights from zero
    sample_sizes:
    - 100
    - 1000
    algorithms:
    - annealed
    - s2
    - pairwise
    - direct
    - notears
    - pc
    - ges
    - boss
    - flop_oriented
    - r2_sort
    - empty
    scores:
    - f1
    - skeleton_f1
    note: 'The other simulator of DaO''s code, with weights up to 1 in size. Reconstructed:
      a noise''s standard deviation is uniform where they draw its variance from 1
      to 2.'
  Causal Chambers:
    networks:
    - light-tunnel
    data: real
    sample_sizes:
    - 10000
    algorithms:
    - annealed
    - s2
    - pairwise
    - ges
    - ges_bic
    - pc
    - boss
    - empty
    scores:
    - precision
    - recall
    - f1
    - auroc
    note: 'The observational task of Gamella and others (2025). Reconstructed: the
      rows are a third party''s copy, our GES is another program than theirs, and
      an undirected edge counts half.'
    published:
    - method: GES
      algorithm: ges_bic
      network: light-tunnel
      n: 10000
      scores:
        precision: 0.55–0.60
        recall: 0.56–0.62
      source: Gamella, Peters and Bühlmann (2025), Nature Machine Intelligence, Figure
        5
    - method: CDFM
      network: light-tunnel
      n: 10000
      scores:
        f1: '0.727'
        auroc: '0.935'
      source: Reported by CDFM's authors, Qiao and others (2026), github.com/DMIRLAB-Group/CDFM
  Causal Chambers, interventions:
    networks:
    - light-tunnel-interventions
    data: real
    sample_sizes:
    - 20000
    algorithms:
    - annealed
    - s2
    - pairwise
    - ges
    - empty
    scores:
    - f1
    - auroc
    note: 'Twenty experiments on the same tunnel, pooled. Reconstructed: the rows
      are CDFM''s copy, and only a method that asks for them is told the conditions
      and their targets.'
    published:
    - method: CDFM
      network: light-tunnel-interventions
      n: 20000
      scores:
        f1: '0.735'
        auroc: '0.97'
      source: Reported by CDFM's authors, Qiao and others (2026), github.com/DMIRLAB-Group/CDFM
    - method: UT-IGSP
      network: light-tunnel-interventions
      n: 20000
      scores:
        f1: '0.57'
      source: Reported by CDFM's authors, Qiao and others (2026), github.com/DMIRLAB-Group/CDFM
  FinanceCPT:
    networks:
    - finance-40
    - finance-20
    data: real
    sample_sizes:
    - 4000
    algorithms:
    - annealed
    - pairwise
    - var_lingam
    - empty
    scores:
    - summary_f1
    - f1
    note: Simulated returns by Kleinberg (2013). The published numbers are means over
      the sparse sets, of which finance-20 is one, with five lags and tests at 0.05.
      Our methods keep their defaults.
    published:
    - method: Multivariate Granger
      network: finance-20
      n: 4000
      scores:
        summary_f1: '0.76'
      source: Assaad and others (2022), github.com/ckassaad/causal_discovery_for_time_series,
        commit 2220e751f9, "Other F-Score Oriented" in the files *_finance of summary_other_performance_average
    - method: PCMCI
      network: finance-20
      n: 4000
      scores:
        summary_f1: '0.20'
      source: Assaad and others (2022), github.com/ckassaad/causal_discovery_for_time_series,
        commit 2220e751f9, "Other F-Score Oriented" in the files *_finance of summary_other_performance_average
    - method: VARLiNGAM
      algorithm: var_lingam
      network: finance-20
      n: 4000
      scores:
        summary_f1: '0.04'
      source: Assaad and others (2022), github.com/ckassaad/causal_discovery_for_time_series,
        commit 2220e751f9, "Other F-Score Oriented" in the files *_finance of summary_other_performance_average
