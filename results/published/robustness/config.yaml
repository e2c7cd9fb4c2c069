experiment: robustness
networks:
- child
- mildew
- er-20-4
- sf-40-4
sample_sizes:
- 100
- 500
repetitions: 10
tuning_repetitions: 5
algorithms:
- annealed
- s2
- ica
- pairwise
- pairwise_ebic
- etpia
- etpia_ebic
- flop
- flop_oriented
- lingam_resit
- lingam_lim
- var_sort
- s2_imputed
- s2_repaired
- s2_ranked
- ica_imputed
- ica_repaired
- ica_winsorised
- pairwise_imputed
- pairwise_repaired
- pairwise_ranked
- etpia_imputed
- etpia_repaired
- etpia_winsorised
- flop_imputed
- flop_repaired
- flop_ranked
- flop_lagged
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
  uniform noise:
    noise: uniform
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
  exponential noise:
    noise: exponential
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
  Student-t noise:
    noise: student_t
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
  Gumbel noise:
    noise: gumbel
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
  mixed noise:
    noise: mixed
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
  Gaussian noise:
    noise: gaussian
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
  unequal scales:
    noise: laplace
    noise_scales:
    - 0.5
    - 2.0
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
  iSCM:
    noise: laplace
    noise_scales:
    - 1.0
    - 1.0
    weights:
    - 0.5
    - 1.0
    scaling: iscm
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
  hidden confounders:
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
    confounders: 0.1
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
  one common cause:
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
    common_cause: 0.5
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
  outliers:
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
    outliers: 0.01
    typos: 0.0
    missing: 0.0
  typos:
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
    typos: 0.002
    missing: 0.0
  missing cells:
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
    missing: 0.1
  measurement error:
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
    measurement_error: 0.1
    ratings: 0.0
    skewed: 0.0
    censored: 0.0
    outliers: 0.0
    typos: 0.0
    missing: 0.0
  skewed columns:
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
    skewed: 0.5
    censored: 0.0
    outliers: 0.0
    typos: 0.0
    missing: 0.0
  ratings:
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
    ratings: 0.5
    skewed: 0.0
    censored: 0.0
    outliers: 0.0
    typos: 0.0
    missing: 0.0
  censored columns:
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
    censored: 0.5
    outliers: 0.0
    typos: 0.0
    missing: 0.0
  two-valued columns:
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
    binary: 0.25
    counts: 0.0
    measurement_error: 0.0
    ratings: 0.0
    skewed: 0.0
    censored: 0.0
    outliers: 0.0
    typos: 0.0
    missing: 0.0
  curved effects:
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
    curved: 0.5
    binary: 0.0
    counts: 0.0
    measurement_error: 0.0
    ratings: 0.0
    skewed: 0.0
    censored: 0.0
    outliers: 0.0
    typos: 0.0
    missing: 0.0
  spreading noise:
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
    spreading: 0.5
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
  serial dependence:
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
  five flaws at once:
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
    curved: 0.25
    binary: 0.15
    counts: 0.0
    measurement_error: 0.0
    ratings: 0.0
    skewed: 0.3
    censored: 0.0
    outliers: 0.005
    typos: 0.0
    missing: 0.03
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
  pairwise_ebic:
    target: bench.algorithms:PairwiseLiNGAM
    base: pairwise
    label: Pairwise-LiNGAM, EBIC
    params:
      pruner: ebic
  etpia:
    target: bench.algorithms:ETPIA
    label: ETPIA
  etpia_ebic:
    target: bench.algorithms:ETPIA
    base: etpia
    label: ETPIA, EBIC
    params:
      pruner: ebic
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
    only_data:
    - Gaussian noise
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
  lingam_resit:
    target: bench.algorithms:resit
    label: lingam.RESIT
    requires:
      module: lingam
      extra: null
    max_nodes: 20
    only_data:
    - curved effects
  lingam_lim:
    target: bench.algorithms:lim
    label: LiM (corrected)
    lags: 0
    max_nodes: 20
    only_data:
    - two-valued columns
    tolerance: 0.06
  var_sort:
    target: bench.algorithms:SortAndPrune
    label: Sort by variance
    params:
      key: variance
  s2_imputed:
    target: bench.algorithms:S2LiNGAM
    base: s2
    label: S2-LiNGAM, imputed
    params:
      clean: impute
    only_data:
    - missing cells
  s2_repaired:
    target: bench.algorithms:S2LiNGAM
    base: s2
    label: S2-LiNGAM, outliers imputed
    params:
      clean:
      - blank_outliers
      - impute
    only_data:
    - outliers
    - typos
    - five flaws at once
  s2_ranked:
    target: bench.algorithms:S2LiNGAM
    base: s2
    label: S2-LiNGAM, normal scores
    params:
      clean:
      - normal_scores
      - impute
    only_data:
    - skewed columns
  ica_imputed:
    target: bench.algorithms:ICALiNGAM
    base: ica
    label: ICA-LiNGAM, imputed
    params:
      clean: impute
    only_data:
    - missing cells
    tolerance: 0.15
  ica_repaired:
    target: bench.algorithms:ICALiNGAM
    base: ica
    label: ICA-LiNGAM, outliers imputed
    params:
      clean:
      - blank_outliers
      - impute
    only_data:
    - outliers
    - typos
    - five flaws at once
    tolerance: 0.15
  ica_winsorised:
    target: bench.algorithms:ICALiNGAM
    base: ica
    label: ICA-LiNGAM, winsorised
    params:
      clean: winsorise
    only_data:
    - Student-t noise
    - skewed columns
    - censored columns
    - curved effects
    tolerance: 0.15
  pairwise_imputed:
    target: bench.algorithms:PairwiseLiNGAM
    base: pairwise_ebic
    label: Pairwise-LiNGAM, EBIC, imputed
    params:
      pruner: ebic
      clean: impute
    only_data:
    - missing cells
  pairwise_repaired:
    target: bench.algorithms:PairwiseLiNGAM
    base: pairwise_ebic
    label: Pairwise-LiNGAM, EBIC, outliers imputed
    params:
      pruner: ebic
      clean:
      - blank_outliers
      - impute
    only_data:
    - outliers
    - typos
    - five flaws at once
  pairwise_ranked:
    target: bench.algorithms:PairwiseLiNGAM
    base: pairwise_ebic
    label: Pairwise-LiNGAM, EBIC, normal scores
    params:
      pruner: ebic
      clean:
      - normal_scores
      - impute
    only_data:
    - skewed columns
  etpia_imputed:
    target: bench.algorithms:ETPIA
    base: etpia_ebic
    label: ETPIA, EBIC, imputed
    params:
      pruner: ebic
      clean: impute
    only_data:
    - missing cells
  etpia_repaired:
    target: bench.algorithms:ETPIA
    base: etpia_ebic
    label: ETPIA, EBIC, outliers imputed
    params:
      pruner: ebic
      clean:
      - blank_outliers
      - impute
    only_data:
    - outliers
    - typos
    - five flaws at once
  etpia_winsorised:
    target: bench.algorithms:ETPIA
    base: etpia_ebic
    label: ETPIA, EBIC, winsorised
    params:
      pruner: ebic
      clean: winsorise
    only_data:
    - skewed columns
    - spreading noise
  flop_imputed:
    target: bench.algorithms:flop
    base: flop_oriented
    label: FLOP, oriented, imputed
    params:
      penalty: 2.0
      restarts: 50
      orient: true
      clean: impute
    requires:
      module: flopsearch
      extra: rivals
    only_data:
    - missing cells
    tolerance: 0.1
  flop_repaired:
    target: bench.algorithms:flop
    base: flop_oriented
    label: FLOP, oriented, outliers imputed
    params:
      penalty: 2.0
      restarts: 50
      orient: true
      clean:
      - blank_outliers
      - impute
    requires:
      module: flopsearch
      extra: rivals
    only_data:
    - outliers
    - typos
    tolerance: 0.1
  flop_ranked:
    target: bench.algorithms:flop
    base: flop_oriented
    label: FLOP, oriented, normal scores
    params:
      penalty: 2.0
      restarts: 50
      orient: true
      clean:
      - normal_scores
      - impute
    requires:
      module: flopsearch
      extra: rivals
    only_data:
    - skewed columns
    - censored columns
    - five flaws at once
    tolerance: 0.1
  flop_lagged:
    target: bench.algorithms:flop
    base: flop_oriented
    label: FLOP, oriented, with lags
    params:
      penalty: 2.0
      restarts: 50
      orient: true
    lags: auto
    requires:
      module: flopsearch
      extra: rivals
    only_data:
    - serial dependence
    tolerance: 0.1
tables: {}
graphs: {}
protocols: {}
