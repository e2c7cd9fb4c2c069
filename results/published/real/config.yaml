experiment: real
networks: []
sample_sizes:
- 500
repetitions: 10
tuning_repetitions: 5
algorithms:
- annealed
- s2
- ica
- pairwise
- etpia
- direct
- direct_standardised
- gpl
- lingam_high_dim
- pc
- ges
- boss
- flop
- flop_oriented
- dagma
- notears
- var_sort
- r2_sort
- random
- empty
seed: 0
jobs: null
timeout: null
scheduler: null
figure: real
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
methods:
  annealed:
    target: bench.algorithms:AnnealedLiNGAM
    label: Annealed-LiNGAM (ours)
    tolerance: 0.06
  s2:
    target: bench.algorithms:S2LiNGAM
    label: S2-LiNGAM
  ica:
    target: bench.algorithms:ICALiNGAM
    label: ICA-LiNGAM
    tolerance: 0.15
  pairwise:
    target: bench.algorithms:PairwiseLiNGAM
    label: Pairwise-LiNGAM
  etpia:
    target: bench.algorithms:ETPIA
    label: ETPIA
  direct:
    target: bench.algorithms:DirectLiNGAM
    label: DirectLiNGAM (kernel)
  direct_standardised:
    target: bench.algorithms:DirectLiNGAM
    base: direct
    label: DirectLiNGAM (kernel, standardised)
    params:
      standardise: true
  gpl:
    target: bench.algorithms:GPL
    label: GPL (reconstructed)
  lingam_high_dim:
    target: bench.algorithms:high_dim
    label: lingam.HighDimDirectLiNGAM (one conditioning set)
    requires:
      module: lingam
      extra: null
  pc:
    target: bench.algorithms:pc
    label: PC
    params:
      alpha: 0.05
    partly_directed: true
    requires:
      module: andrey
      extra: null
  ges:
    target: bench.algorithms:ges
    label: GES
    params:
      penalty: 2.0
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
  flop:
    target: bench.algorithms:flop
    label: FLOP
    params:
      penalty: 2.0
      restarts: 50
    partly_directed: true
    requires:
      module: flopsearch
      extra: rivals
    tolerance: 0.1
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
  dagma:
    target: bench.algorithms:dagma
    label: DAGMA
    params:
      lambda1: 0.03
      w_threshold: 0.3
    requires:
      module: dagma.linear
      extra: dagma
  notears:
    target: bench.algorithms:notears
    label: NOTEARS
    params:
      lambda1: 0.1
      w_threshold: 0.3
    lags: 0
    tolerance: 0.06
  var_sort:
    target: bench.algorithms:SortAndPrune
    label: Sort by variance
    params:
      key: variance
  r2_sort:
    target: bench.algorithms:SortAndPrune
    label: Sort by R²
    params:
      key: r2
  random:
    target: bench.algorithms:RandomGraph
    label: Random graph
    told: edge_count
  empty:
    target: bench.algorithms:EmptyGraph
    label: Empty graph
tables:
  sachs: {}
  light-tunnel: {}
  petshop: {}
  fmri-4: {}
  fmri-5: {}
  fmri-7: {}
  syntren-1: {}
  syntren-2: {}
  syntren-3: {}
graphs: {}
protocols: {}
