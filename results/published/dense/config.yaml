experiment: dense
networks:
- er-20-10
sample_sizes:
- 100
- 1000
repetitions: 20
tuning_repetitions: 2
algorithms:
- annealed
- s2
- s2_tuned
- ica
- ica_tuned
- pairwise
- pairwise_tuned
- etpia
- etpia_tuned
- direct
- direct_tuned
- flop_oriented
- flop_oriented_tuned
- dagma
- dagma_tuned
- var_sort
- var_sort_tuned
- empty
seed: 0
jobs: null
timeout: null
scheduler: null
figure: robustness
beside: null
joined: []
data: {}
data_models:
  paper:
    noise: laplace
    noise_scales:
    - 1.0
    - 1.0
    weights:
    - 0.5
    - 1.0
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
  weak weights:
    noise: laplace
    noise_scales:
    - 1.0
    - 1.0
    weights:
    - 0.1
    - 0.5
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
  weak weights, standardised:
    noise: laplace
    noise_scales:
    - 1.0
    - 1.0
    weights:
    - 0.1
    - 0.5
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
  s2_tuned:
    target: bench.algorithms:S2LiNGAM
    base: s2
    label: S2-LiNGAM, tuned
    grid:
      alpha:
      - 0.05
      - 0.2
      - 0.5
      - 0.8
      - 0.95
      - 0.99
      - 0.9999
      - 0.999999
      - 0.999999999999
    tune: true
  ica:
    target: bench.algorithms:ICALiNGAM
    label: ICA-LiNGAM
    tolerance: 0.15
  ica_tuned:
    target: bench.algorithms:ICALiNGAM
    base: ica
    label: ICA-LiNGAM, tuned
    grid:
      pruner:
      - lasso
      - none
      - 0.05
      - 0.25
      - 0.5
      - 1
      - 2
      - 4
    tune: true
    tolerance: 0.15
  pairwise:
    target: bench.algorithms:PairwiseLiNGAM
    label: Pairwise-LiNGAM
  pairwise_tuned:
    target: bench.algorithms:PairwiseLiNGAM
    base: pairwise
    label: Pairwise-LiNGAM, tuned
    grid:
      pruner:
      - lasso
      - none
      - 0.05
      - 0.25
      - 0.5
      - 1
      - 2
      - 4
    tune: true
  etpia:
    target: bench.algorithms:ETPIA
    label: ETPIA
  etpia_tuned:
    target: bench.algorithms:ETPIA
    base: etpia
    label: ETPIA, tuned
    grid:
      pruner:
      - lasso
      - none
      - 0.05
      - 0.25
      - 0.5
      - 1
      - 2
      - 4
    tune: true
  direct:
    target: bench.algorithms:DirectLiNGAM
    label: DirectLiNGAM (kernel)
  direct_tuned:
    target: bench.algorithms:DirectLiNGAM
    base: direct
    label: DirectLiNGAM (kernel), tuned
    grid:
      pruner:
      - lasso
      - none
      - 0.05
      - 0.25
      - 0.5
      - 1
      - 2
      - 4
    tune: true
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
  flop_oriented_tuned:
    target: bench.algorithms:flop
    base: flop_oriented
    label: FLOP, oriented, tuned
    params:
      penalty: 2.0
      restarts: 50
      orient: true
    grid:
      penalty:
      - 2.0
      - 0.001
      - 0.02
      - 0.1
      - 0.25
      - 0.5
      - 1.0
      - 4.0
    tune: true
    requires:
      module: flopsearch
      extra: rivals
    tolerance: 0.1
  dagma:
    target: bench.algorithms:dagma
    label: DAGMA
    params:
      lambda1: 0.03
      w_threshold: 0.3
    requires:
      module: dagma.linear
      extra: dagma
  dagma_tuned:
    target: bench.algorithms:dagma
    base: dagma
    label: DAGMA, tuned
    params:
      lambda1: 0.03
      w_threshold: 0.3
    grid:
      lambda1:
      - 0.03
      - 0
      - 0.005
      - 0.1
      w_threshold:
      - 0.3
      - 0.02
      - 0.1
      - 0.2
    tune: true
    requires:
      module: dagma.linear
      extra: dagma
  var_sort:
    target: bench.algorithms:SortAndPrune
    label: Sort by variance
    params:
      key: variance
  var_sort_tuned:
    target: bench.algorithms:SortAndPrune
    base: var_sort
    label: Sort by variance, tuned
    params:
      key: variance
    grid:
      pruner:
      - lasso
      - none
      - 0.05
      - 0.25
      - 0.5
      - 1
      - 2
      - 4
    tune: true
  empty:
    target: bench.algorithms:EmptyGraph
    label: Empty graph
tables: {}
graphs: {}
protocols: {}
