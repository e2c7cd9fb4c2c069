experiment: scaling
networks:
- er-35-3
- er-100-3
- er-300-3
- er-1000-3
sample_sizes:
- 500
repetitions: 3
algorithms:
- annealed
- s2
- ica
- pairwise
- etpia
- pc
- boss
- flop
seed: 0
jobs: null
timeout: null
scheduler: null
figure: scaling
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
    max_nodes: 300
    tolerance: 0.15
  pairwise:
    target: bench.algorithms:PairwiseLiNGAM
    label: Pairwise-LiNGAM
  etpia:
    target: bench.algorithms:ETPIA
    label: ETPIA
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
    label: BOSS (one start)
    params:
      penalty: 2.0
      starts: 1
    partly_directed: true
    requires:
      module: andrey
      extra: null
    repetitions: 2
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
    repetitions: 2
    max_nodes: 300
    tolerance: 0.1
tables: {}
