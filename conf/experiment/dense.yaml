# Dense graphs and weak weights, where a search over whole graphs is not clearly best. Needs the
# extras `rivals` and `dagma`.
figure: robustness
networks: [er-20-10]  # half of all pairs are joined
sample_sizes: [100, 1000]
repetitions: 20
tuning_repetitions: 2
algorithms:
  [annealed, s2, s2_tuned, ica, ica_tuned, pairwise, pairwise_tuned, etpia, etpia_tuned,
   direct, direct_tuned, flop_oriented, flop_oriented_tuned, dagma, dagma_tuned,
   var_sort, var_sort_tuned, empty]
data_models:
  paper: {}
  weak weights: {weights: [0.1, 0.5]}
  weak weights, standardised: {weights: [0.1, 0.5], scaling: standardised}
methods:
  # Every grid starts with the method's default.
  s2_tuned: {base: s2, label: "S2-LiNGAM, tuned", tune: true, grid: {alpha: [0.05, 0.2, 0.5, 0.8, 0.95, 0.99, 0.9999, 0.999999, 0.999999999999]}}
  ica_tuned: {base: ica, label: "ICA-LiNGAM, tuned", tune: true, grid: &pruners {pruner: [lasso, none, 0.05, 0.25, 0.5, 1, 2, 4]}}
  pairwise_tuned: {base: pairwise, label: "Pairwise-LiNGAM, tuned", tune: true, grid: *pruners}
  etpia_tuned: {base: etpia, label: "ETPIA, tuned", tune: true, grid: *pruners}
  direct_tuned: {base: direct, label: "DirectLiNGAM (kernel), tuned", tune: true, grid: *pruners}
  var_sort_tuned: {base: var_sort, label: "Sort by variance, tuned", tune: true, grid: *pruners}
  flop_oriented_tuned: {base: flop_oriented, label: "FLOP, oriented, tuned", tune: true, grid: {penalty: [2.0, 0.001, 0.02, 0.1, 0.25, 0.5, 1.0, 4.0]}}
  dagma_tuned: {base: dagma, label: "DAGMA, tuned", tune: true, grid: {lambda1: [0.03, 0, 0.005, 0.1], w_threshold: [0.3, 0.02, 0.1, 0.2]}}
