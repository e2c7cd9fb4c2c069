# Real tables that have a reference graph, with every method at its defaults. All but Sachs's are
# downloaded, or read from LINGAM_BENCH_DATA. Needs the extras `rivals` and `dagma`.
figure: real
networks: []
tables:
  [sachs, light-tunnel, petshop, fmri-4, fmri-5, fmri-7, syntren-1, syntren-2, syntren-3]
sample_sizes: [500]  # the most that every table has
repetitions: 10  # but SynTReN's tables have just 500 rows, and so one each
algorithms:
  [annealed, s2, ica, pairwise, etpia, direct, direct_standardised, gpl, lingam_high_dim, pc, ges,
   boss, flop, flop_oriented, dagma, notears, var_sort, r2_sort, random, empty]
