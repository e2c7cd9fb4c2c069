experiment: readings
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
- s2
- ica
- pairwise
- etpia
- ica_wald
- pairwise_wald
- etpia_wald
- ica_none
- pairwise_none
- etpia_none
seed: 0
jobs: 2
timeout: null
scheduler: null
figure: readings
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
  standardised:
    noise: laplace
    noise_scales:
    - 1.0
    - 1.0
    weights:
    - 0.5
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
  unequal scales:
    noise: laplace
    noise_scales:
    - 0.5
    - 1.5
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
  unequal scales, standardised:
    noise: laplace
    noise_scales:
    - 0.5
    - 1.5
    weights:
    - 0.5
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
  ica_wald:
    target: bench.algorithms:ICALiNGAM
    base: ica
    label: ICA-LiNGAM, Wald test
    params:
      pruner: wald
    tolerance: 0.15
  pairwise_wald:
    target: bench.algorithms:PairwiseLiNGAM
    base: pairwise
    label: Pairwise-LiNGAM, Wald test
    params:
      pruner: wald
  etpia_wald:
    target: bench.algorithms:ETPIA
    base: etpia
    label: ETPIA, Wald test
    params:
      pruner: wald
  ica_none:
    target: bench.algorithms:ICALiNGAM
    base: ica
    label: ICA-LiNGAM, unpruned
    params:
      pruner: none
    tolerance: 0.15
  pairwise_none:
    target: bench.algorithms:PairwiseLiNGAM
    base: pairwise
    label: Pairwise-LiNGAM, unpruned
    params:
      pruner: none
  etpia_none:
    target: bench.algorithms:ETPIA
    base: etpia
    label: ETPIA, unpruned
    params:
      pruner: none
tables: {}
graphs: {}
protocols: {}
