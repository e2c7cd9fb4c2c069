experiment: scaling
networks:
- er-35-3
- er-100-3
- er-300-3
- er-1000-3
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
- pc
- boss_oriented
- flop_oriented
seed: 0
jobs: null
timeout: null
scheduler: null
figure: scaling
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
  boss_oriented:
    target: bench.algorithms:boss
    label: BOSS, oriented (one start)
    params:
      penalty: 2.0
      starts: 1
      orient: true
    requires:
      module: andrey
      extra: null
    max_nodes: 300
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
    max_nodes: 300
    tolerance: 0.1
tables: {}
graphs: {}
protocols: {}
