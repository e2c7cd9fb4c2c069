experiment: field
networks:
- alarm
- mildew
- barley
- hepar2
- win95pts
- hailfinder
sample_sizes:
- 50
- 100
- 200
- 500
repetitions: 10
tuning_repetitions: 1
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
- gpl
- gpl_tuned
- direct
- direct_tuned
- lingam_high_dim
- lingam_high_dim_tuned
- pc
- pc_tuned
- ges
- ges_tuned
- boss
- boss_tuned
- flop
- flop_tuned
- flop_oriented
- flop_oriented_tuned
- dagma
- dagma_tuned
- notears
- notears_tuned
- var_sort
- var_sort_tuned
- r2_sort
- r2_sort_tuned
- true_order
- true_order_tuned
- random
- empty
seed: 0
jobs: null
timeout: null
scheduler: null
figure: field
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
  s2_tuned:
    target: bench.algorithms:S2LiNGAM
    base: s2
    label: S2-LiNGAM, tuned
    grid:
      alpha:
      - 0.05
      - 0.001
      - 0.01
      - 0.2
      - 0.5
      - 0.8
      - 0.95
      - 0.999
      pruner:
      - lasso
      - ebic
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
      - 1
      - 2
      - 3
      - 4
      - 6
      - 9
      - 14
      - 22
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
      - 1
      - 2
      - 3
      - 4
      - 6
      - 9
      - 14
      - 22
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
      - 1
      - 2
      - 3
      - 4
      - 6
      - 9
      - 14
      - 22
    tune: true
  gpl:
    target: bench.algorithms:GPL
    label: GPL (reconstructed)
  gpl_tuned:
    target: bench.algorithms:GPL
    base: gpl
    label: GPL (reconstructed), tuned
    grid:
      pruner:
      - lasso
      - 1
      - 2
      - 3
      - 4
      - 6
      - 9
      - 14
      - 22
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
      - 1
      - 2
      - 3
      - 4
      - 6
      - 9
      - 14
      - 22
    tune: true
  lingam_high_dim:
    target: bench.algorithms:high_dim
    label: lingam.HighDimDirectLiNGAM (one conditioning set)
    requires:
      module: lingam
      extra: null
    max_nodes: 40
  lingam_high_dim_tuned:
    target: bench.algorithms:high_dim
    base: lingam_high_dim
    label: lingam.HighDimDirectLiNGAM (one conditioning set), tuned
    grid:
      alpha:
      - 0.5
      - 0
      - 0.2
      - 0.8
      - 1
    tune: true
    requires:
      module: lingam
      extra: null
    max_nodes: 40
  pc:
    target: bench.algorithms:pc
    label: PC
    params:
      alpha: 0.05
    partly_directed: true
    requires:
      module: andrey
      extra: null
  pc_tuned:
    target: bench.algorithms:pc
    base: pc
    label: PC, tuned
    params:
      alpha: 0.05
    grid:
      alpha:
      - 0.05
      - 1.0e-06
      - 0.0001
      - 0.001
      - 0.01
      - 0.1
      - 0.2
      - 0.4
    tune: true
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
  ges_tuned:
    target: bench.algorithms:ges
    base: ges
    label: GES, tuned
    params:
      penalty: 2.0
    grid:
      penalty:
      - 2.0
      - 1.0
      - 3.0
      - 5.0
      - 8.0
      - 14.0
    tune: true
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
    max_nodes: 40
  boss_tuned:
    target: bench.algorithms:boss
    base: boss
    label: BOSS, tuned
    params:
      penalty: 2.0
      starts: 5
    grid:
      penalty:
      - 2.0
      - 1.0
      - 3.0
      - 5.0
      - 8.0
      - 14.0
    tune: true
    partly_directed: true
    requires:
      module: andrey
      extra: null
    max_nodes: 40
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
    max_nodes: 40
    tolerance: 0.1
  flop_tuned:
    target: bench.algorithms:flop
    base: flop
    label: FLOP, tuned
    params:
      penalty: 2.0
      restarts: 50
    grid:
      penalty:
      - 2.0
      - 1.0
      - 3.0
      - 5.0
      - 8.0
      - 14.0
    tune: true
    partly_directed: true
    requires:
      module: flopsearch
      extra: rivals
    max_nodes: 40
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
      - 1.0
      - 3.0
      - 5.0
      - 8.0
      - 14.0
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
    max_nodes: 40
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
      - 0.01
      - 0.1
      - 0.25
      - 0.6
      w_threshold:
      - 0.3
      - 0.06
      - 0.15
      - 0.4
      - 0.55
    tune: true
    requires:
      module: dagma.linear
      extra: dagma
    max_nodes: 40
  notears:
    target: bench.algorithms:notears
    label: NOTEARS
    params:
      lambda1: 0.1
      w_threshold: 0.3
    lags: 0
    max_nodes: 40
    tolerance: 0.06
  notears_tuned:
    target: bench.algorithms:notears
    base: notears
    label: NOTEARS, tuned
    params:
      lambda1: 0.1
      w_threshold: 0.3
    grid:
      lambda1:
      - 0.1
      - 0.01
      - 0.25
      - 0.6
      w_threshold:
      - 0.3
      - 0.06
      - 0.15
      - 0.4
      - 0.55
    tune: true
    lags: 0
    max_nodes: 40
    tolerance: 0.06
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
      - 1
      - 2
      - 3
      - 4
      - 6
      - 9
      - 14
      - 22
    tune: true
  r2_sort:
    target: bench.algorithms:SortAndPrune
    label: Sort by R²
    params:
      key: r2
  r2_sort_tuned:
    target: bench.algorithms:SortAndPrune
    base: r2_sort
    label: Sort by R², tuned
    params:
      key: r2
    grid:
      pruner:
      - lasso
      - 1
      - 2
      - 3
      - 4
      - 6
      - 9
      - 14
      - 22
    tune: true
  true_order:
    target: bench.algorithms:GivenOrder
    label: True order
    told: order
  true_order_tuned:
    target: bench.algorithms:GivenOrder
    base: true_order
    label: True order, tuned
    grid:
      pruner:
      - lasso
      - 1
      - 2
      - 3
      - 4
      - 6
      - 9
      - 14
      - 22
    tune: true
    told: order
  random:
    target: bench.algorithms:RandomGraph
    label: Random graph
    told: edge_count
  empty:
    target: bench.algorithms:EmptyGraph
    label: Empty graph
tables: {}
graphs: {}
protocols: {}
