# The field on the paper's protocol, each method with its defaults and tuned. Needs the extras
# `rivals` and `dagma`.
figure: field
repetitions: 10
tuning_repetitions: 1
algorithms:
  [annealed, s2, s2_tuned, ica, ica_tuned, pairwise, pairwise_tuned, etpia, etpia_tuned,
   gpl, gpl_tuned, direct, direct_tuned, lingam_high_dim, lingam_high_dim_tuned, pc, pc_tuned,
   ges, ges_tuned, boss, boss_tuned, flop, flop_tuned, flop_oriented, flop_oriented_tuned,
   dagma, dagma_tuned, notears, notears_tuned, var_sort, var_sort_tuned, r2_sort, r2_sort_tuned,
   true_order, true_order_tuned, random, empty]
methods:
  # The slow methods, and so their tuned forms, get the two smallest networks only.
  boss: &slow {max_nodes: 40}
  flop: *slow
  dagma: *slow
  notears: *slow
  lingam_high_dim: *slow
  # Every grid starts with the method's default. A run says if the best value lies at an edge.
  s2_tuned: {base: s2, label: "S2-LiNGAM, tuned", tune: true, grid: {alpha: [0.05, 0.001, 0.01, 0.2, 0.5, 0.8, 0.95, 0.999], pruner: [lasso, ebic]}}
  ica_tuned: {base: ica, label: "ICA-LiNGAM, tuned", tune: true, grid: &pruners {pruner: [lasso, 1, 2, 3, 4, 6, 9, 14, 22]}}
  pairwise_tuned: {base: pairwise, label: "Pairwise-LiNGAM, tuned", tune: true, grid: *pruners}
  etpia_tuned: {base: etpia, label: "ETPIA, tuned", tune: true, grid: *pruners}
  gpl_tuned: {base: gpl, label: "GPL (reconstructed), tuned", tune: true, grid: *pruners}
  direct_tuned: {base: direct, label: "DirectLiNGAM (kernel), tuned", tune: true, grid: *pruners}
  var_sort_tuned: {base: var_sort, label: "Sort by variance, tuned", tune: true, grid: *pruners}
  r2_sort_tuned: {base: r2_sort, label: "Sort by R², tuned", tune: true, grid: *pruners}
  true_order_tuned: {base: true_order, label: "True order, tuned", tune: true, grid: *pruners}
  pc_tuned: {base: pc, label: "PC, tuned", tune: true, grid: {alpha: [0.05, 1.0e-6, 0.0001, 0.001, 0.01, 0.1, 0.2, 0.4]}}
  ges_tuned: {base: ges, label: "GES, tuned", tune: true, grid: &penalties {penalty: [2.0, 1.0, 3.0, 5.0, 8.0, 14.0]}}
  boss_tuned: {base: boss, label: "BOSS, tuned", tune: true, grid: *penalties}
  flop_tuned: {base: flop, label: "FLOP, tuned", tune: true, grid: *penalties}
  flop_oriented_tuned: {base: flop_oriented, label: "FLOP, oriented, tuned", tune: true, grid: *penalties}
  dagma_tuned: {base: dagma, label: "DAGMA, tuned", tune: true, grid: {lambda1: [0.03, 0.01, 0.1, 0.25, 0.6], w_threshold: &thresholds [0.3, 0.06, 0.15, 0.4, 0.55]}}
  notears_tuned: {base: notears, label: "NOTEARS, tuned", tune: true, grid: {lambda1: [0.1, 0.01, 0.25, 0.6], w_threshold: *thresholds}}
  lingam_high_dim_tuned: {base: lingam_high_dim, label: "lingam.HighDimDirectLiNGAM (one conditioning set), tuned", tune: true, grid: {alpha: [0.5, 0, 0.2, 0.8, 1]}}
