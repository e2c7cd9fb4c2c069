# Accuracy and time as the graph grows, at mean degree 3. Needs the extra `rivals`.
figure: scaling
networks: [er-35-3, er-100-3, er-300-3, er-1000-3]
sample_sizes: [500]
repetitions: 10
algorithms: [annealed, s2, ica, pairwise, etpia, pc, boss_oriented, flop_oriented]
methods:
  ica: {max_nodes: 300}
  flop_oriented: {max_nodes: 300}
  boss_oriented: {label: "BOSS, oriented (one start)", params: {starts: 1}, max_nodes: 300}
