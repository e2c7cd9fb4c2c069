experiment: robustness
networks:
- alarm
- barley
- hailfinder
- insurance
- er-50-4
- sf-50-6
sample_sizes:
- 100
- 500
repetitions: 4
algorithms:
- annealed
- s2
- ica
- pairwise
- etpia
- flop
- var_sort
seed: 0
jobs: null
timeout: null
scheduler: null
figure: robustness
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
    confounders: 0.0
    outliers: 0.0
    measurement_error: 0.0
  uniform noise:
    noise: uniform
    noise_scales:
    - 1.0
    - 1.0
    weights:
    - 0.5
    - 1.0
    scaling: raw
    confounders: 0.0
    outliers: 0.0
    measurement_error: 0.0
  exponential noise:
    noise: exponential
    noise_scales:
    - 1.0
    - 1.0
    weights:
    - 0.5
    - 1.0
    scaling: raw
    confounders: 0.0
    outliers: 0.0
    measurement_error: 0.0
  Student-t noise:
    noise: student_t
    noise_scales:
    - 1.0
    - 1.0
    weights:
    - 0.5
    - 1.0
    scaling: raw
    confounders: 0.0
    outliers: 0.0
    measurement_error: 0.0
  mixed noise:
    noise: mixed
    noise_scales:
    - 1.0
    - 1.0
    weights:
    - 0.5
    - 1.0
    scaling: raw
    confounders: 0.0
    outliers: 0.0
    measurement_error: 0.0
  Gaussian noise:
    noise: gaussian
    noise_scales:
    - 1.0
    - 1.0
    weights:
    - 0.5
    - 1.0
    scaling: raw
    confounders: 0.0
    outliers: 0.0
    measurement_error: 0.0
  unequal scales:
    noise: laplace
    noise_scales:
    - 0.5
    - 2.0
    weights:
    - 0.5
    - 1.0
    scaling: raw
    confounders: 0.0
    outliers: 0.0
    measurement_error: 0.0
  standardised:
    noise: laplace
    noise_scales:
    - 1.0
    - 1.0
    weights:
    - 0.5
    - 1.0
    scaling: standardised
    confounders: 0.0
    outliers: 0.0
    measurement_error: 0.0
  iSCM:
    noise: laplace
    noise_scales:
    - 1.0
    - 1.0
    weights:
    - 0.5
    - 1.0
    scaling: iscm
    confounders: 0.0
    outliers: 0.0
    measurement_error: 0.0
  weak weights:
    noise: laplace
    noise_scales:
    - 1.0
    - 1.0
    weights:
    - 0.1
    - 1.0
    scaling: raw
    confounders: 0.0
    outliers: 0.0
    measurement_error: 0.0
  hidden confounders:
    noise: laplace
    noise_scales:
    - 1.0
    - 1.0
    weights:
    - 0.5
    - 1.0
    scaling: raw
    confounders: 0.1
    outliers: 0.0
    measurement_error: 0.0
  outliers:
    noise: laplace
    noise_scales:
    - 1.0
    - 1.0
    weights:
    - 0.5
    - 1.0
    scaling: raw
    confounders: 0.0
    outliers: 0.01
    measurement_error: 0.0
  measurement error:
    noise: laplace
    noise_scales:
    - 1.0
    - 1.0
    weights:
    - 0.5
    - 1.0
    scaling: raw
    confounders: 0.0
    outliers: 0.0
    measurement_error: 0.1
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
  var_sort:
    target: bench.algorithms:SortAndPrune
    label: Sort by variance
    params:
      key: variance
tables: {}
