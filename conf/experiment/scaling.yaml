# Accuracy and time as the graph grows, at mean degree 3. Needs the extra `rivals`.
figure: scaling
networks: [er-35-3, er-100-3, er-300-3, er-1000-3]
sample_sizes: [500]
repetitions: 3
algorithms: [annealed, s2, ica, pairwise, etpia, pc, boss, flop]
methods:
  ica: {max_nodes: 300}
  flop: {max_nodes: 300, repetitions: 2}
  boss: {label: BOSS (one start), params: {starts: 1}, repetitions: 2}
