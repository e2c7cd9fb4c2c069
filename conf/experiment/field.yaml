# Every method on the paper's protocol. Needs the extras `rivals` and `dagma`.
figure: field
algorithms:
  [annealed, s2, ica, pairwise, etpia, direct, direct_standardised, gpl, pc, ges, boss, flop, dagma,
   dagma_sparse, dagma_standardised, lingam_direct, lingam_ica,
   random, var_sort, r2_sort, true_order]
methods:
  boss: {repetitions: 5}
  flop: {repetitions: 10}
  dagma: {repetitions: 2}
  dagma_sparse: {repetitions: 2}
  dagma_standardised: {repetitions: 2}
  lingam_direct: {repetitions: 2}
  lingam_ica: {repetitions: 2}
