experiment: series
networks:
- sachs
- child
sample_sizes:
- 500
repetitions: 10
tuning_repetitions: 1
algorithms:
- annealed
- pairwise
- var_lingam
- var_lingam_tuned
- pcmci
- pcmci_tuned
- pcmci_small
seed: 0
jobs: null
timeout: 300.0
scheduler: null
figure: series
beside: null
joined: []
data: {}
data_models:
  lagged edges:
    noise: laplace
    noise_scales:
    - 1.0
    - 1.0
    weights:
    - 0.5
    - 1.0
    scaling: raw
    feedback: 0.0
    lagged: 0.5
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
  seasons:
    noise: laplace
    noise_scales:
    - 1.0
    - 1.0
    weights:
    - 0.5
    - 1.0
    scaling: raw
    feedback: 0.0
    lagged: 0.5
    serial: 0.0
    confounders: 0.0
    common_cause: 0.0
    factors: 0
    season: 12.0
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
  panel:
    noise: laplace
    noise_scales:
    - 1.0
    - 1.0
    weights:
    - 0.5
    - 1.0
    scaling: raw
    feedback: 0.0
    lagged: 0.5
    serial: 0.0
    confounders: 0.0
    common_cause: 0.0
    factors: 0
    season: 0.0
    units: 10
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
  hidden series:
    noise: laplace
    noise_scales:
    - 1.0
    - 1.0
    weights:
    - 0.5
    - 1.0
    scaling: raw
    feedback: 0.0
    lagged: 0.5
    serial: 0.0
    confounders: 0.0
    common_cause: 0.0
    factors: 3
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
  serial noise:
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
    serial: 0.9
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
  pairwise:
    target: bench.algorithms:PairwiseLiNGAM
    label: Pairwise-LiNGAM
  var_lingam:
    target: bench.algorithms:var_lingam
    label: VARLiNGAM
    params:
      lags: 3
      criterion: bic
    requires:
      module: lingam
      extra: null
  var_lingam_tuned:
    target: bench.algorithms:var_lingam
    base: var_lingam
    label: VARLiNGAM, tuned
    params:
      lags: 3
      criterion: bic
    grid:
      criterion:
      - bic
      - aic
      - null
    tune: true
    requires:
      module: lingam
      extra: null
  pcmci:
    target: bench.algorithms:pcmci
    label: PCMCI+
    params:
      lags: 3
      alpha: 0.01
    requires:
      module: tigramite
      extra: rivals
    only_data:
    - lagged edges
    - seasons
    - panel
    - hidden series
  pcmci_tuned:
    target: bench.algorithms:pcmci
    base: pcmci
    label: PCMCI+, tuned
    params:
      lags: 3
      alpha: 0.01
    grid:
      alpha:
      - 0.01
      - 0.05
      - 0.001
      - 0.0001
      - 1.0e-06
      - 1.0e-09
      - 1.0e-14
    tune: true
    requires:
      module: tigramite
      extra: rivals
    only_data:
    - lagged edges
    - seasons
    - panel
    - hidden series
  pcmci_small:
    target: bench.algorithms:pcmci
    base: pcmci
    label: PCMCI+, Sachs only
    params:
      lags: 3
      alpha: 0.01
    requires:
      module: tigramite
      extra: rivals
    max_nodes: 11
    only_data:
    - serial noise
tables: {}
graphs: {}
protocols: {}
