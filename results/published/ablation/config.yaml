experiment: ablation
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
repetitions: 20
tuning_repetitions: 5
algorithms:
- local_none_lasso
- local_none_ebic
- s2
- local_estimated_ebic
- local_true_lasso
- local_true_ebic
- global_none_lasso
- global_none_ebic
- global_estimated_lasso
- global_estimated_ebic
- global_true_lasso
- global_true_ebic
- s2_alpha_001
- s2_alpha_01
- s2_alpha_20
- s2_pc
- s2_kernel
- ica
- pairwise
- etpia
seed: 0
jobs: 2
timeout: null
scheduler: null
figure: ablation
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
  local_none_lasso:
    target: bench.algorithms:S2LiNGAM
    base: s2
    label: local · no mask · lasso
    params:
      mask: false
  local_none_ebic:
    target: bench.algorithms:S2LiNGAM
    base: s2
    label: local · no mask · EBIC
    params:
      mask: false
      pruner: ebic
  s2:
    target: bench.algorithms:S2LiNGAM
    label: S2-LiNGAM
  local_estimated_ebic:
    target: bench.algorithms:S2LiNGAM
    base: s2
    label: local · estimated mask · EBIC
    params:
      pruner: ebic
  local_true_lasso:
    target: bench.algorithms:S2LiNGAM
    base: s2
    label: local · true mask · lasso
    told: skeleton
  local_true_ebic:
    target: bench.algorithms:S2LiNGAM
    base: s2
    label: local · true mask · EBIC
    params:
      pruner: ebic
    told: skeleton
  global_none_lasso:
    target: bench.algorithms:S2LiNGAM
    base: s2
    label: global · no mask · lasso
    params:
      ordering: global
      mask: false
  global_none_ebic:
    target: bench.algorithms:S2LiNGAM
    base: s2
    label: global · no mask · EBIC
    params:
      ordering: global
      mask: false
      pruner: ebic
  global_estimated_lasso:
    target: bench.algorithms:S2LiNGAM
    base: s2
    label: global · estimated mask · lasso
    params:
      ordering: global
  global_estimated_ebic:
    target: bench.algorithms:S2LiNGAM
    base: s2
    label: global · estimated mask · EBIC
    params:
      ordering: global
      pruner: ebic
  global_true_lasso:
    target: bench.algorithms:S2LiNGAM
    base: s2
    label: global · true mask · lasso
    params:
      ordering: global
    told: skeleton
  global_true_ebic:
    target: bench.algorithms:S2LiNGAM
    base: s2
    label: global · true mask · EBIC
    params:
      ordering: global
      pruner: ebic
    told: skeleton
  s2_alpha_001:
    target: bench.algorithms:S2LiNGAM
    base: s2
    label: S2, α = 0.001
    params:
      alpha: 0.001
  s2_alpha_01:
    target: bench.algorithms:S2LiNGAM
    base: s2
    label: S2, α = 0.01
    params:
      alpha: 0.01
  s2_alpha_20:
    target: bench.algorithms:S2LiNGAM
    base: s2
    label: S2, α = 0.2
    params:
      alpha: 0.2
  s2_pc:
    target: bench.algorithms:S2LiNGAM
    base: s2
    label: S2, PC-stable skeleton
    params:
      search: pc
  s2_kernel:
    target: bench.algorithms:S2LiNGAM
    base: s2
    label: S2, kernel measure
    params:
      measure: kernel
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
tables: {}
graphs: {}
protocols: {}
