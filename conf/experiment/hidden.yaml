# Hidden causes, and what else one acyclic, additive graph cannot say. Needs the extra `rivals`.
figure: hidden
networks: [asia, child]
sample_sizes: [500]
repetitions: 10
tuning_repetitions: 1
algorithms: [annealed, pairwise, fci, fci_tuned, rcd, rcd_tuned, parce, parce_tuned]
timeout: 300
methods:
  parce: &slow {max_nodes: 10}  # a fit of CHILD can take these two half a minute or more
  rcd: *slow
  # Every grid has levels of the method's tests, its default first.
  fci_tuned: {base: fci, label: "FCI, tuned", tune: true, grid: {alpha: [0.05, 0.01, 0.001, 1.0e-5]}}
  rcd_tuned: {base: rcd, label: "RCD, tuned", tune: true, grid: {ind_alpha: [0.01, 0.001, 1.0e-5, 0.05, 0.2, 0.5, 0.8]}}
  parce_tuned: {base: parce, label: "ParceLiNGAM, tuned", tune: true, grid: {alpha: [0.1, 0.01, 0.001, 1.0e-5, 0]}}
data_models:
  confounded pairs: {confounders: 0.25}
  hidden factors: {factors: 3}
  measurement error: {measurement_error: 0.2}
  feedback: {feedback: 0.15}
  interventions: {interventions: 4}
  interactions: {interactions: 1}
  counts: {counts: 0.5}
