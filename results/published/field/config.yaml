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
repetitions: 20
algorithms:
- annealed
- s2
- ica
- pairwise
- etpia
- direct
- direct_standardised
- gpl
- pc
- ges
- boss
- flop
- dagma
- dagma_sparse
- dagma_standardised
- lingam_direct
- lingam_ica
- random
- var_sort
- r2_sort
- true_order
seed: 0
jobs: null
timeout: null
scheduler: null
figure: field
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
    repetitions: 5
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
    repetitions: 10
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
    repetitions: 2
  dagma_sparse:
    target: bench.algorithms:dagma
    base: dagma
    label: DAGMA (λ = 0.1)
    params:
      lambda1: 0.1
      w_threshold: 0.3
    requires:
      module: dagma.linear
      extra: dagma
    repetitions: 2
  dagma_standardised:
    target: bench.algorithms:dagma
    base: dagma
    label: DAGMA (λ = 0.1, standardised)
    params:
      lambda1: 0.1
      w_threshold: 0.3
      standardise: true
    requires:
      module: dagma.linear
      extra: dagma
    repetitions: 2
  lingam_direct:
    target: lingam:DirectLiNGAM
    label: lingam.DirectLiNGAM
    repetitions: 2
  lingam_ica:
    target: lingam:ICALiNGAM
    label: lingam.ICALiNGAM
    repetitions: 2
    tolerance: 0.15
  random:
    target: bench.algorithms:RandomGraph
    label: Random graph
    told: edge_count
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
  true_order:
    target: bench.algorithms:GivenOrder
    label: True order
    told: order
tables: {}
