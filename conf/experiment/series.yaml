# Time series, in which an edge counts only at its lag. Needs the extra `rivals`.
figure: series
networks: [sachs, child]  # PCMCI+ takes three times as long on INSURANCE
sample_sizes: [500]
repetitions: 10
tuning_repetitions: 1
algorithms: [annealed, pairwise, var_lingam, var_lingam_tuned, pcmci, pcmci_tuned, pcmci_small]
timeout: 300
methods:
  # On serial noise, one fit of CHILD takes PCMCI+ more than six minutes.
  pcmci: {only_data: [lagged edges, seasons, panel, hidden series]}
  pcmci_small: {base: pcmci, label: "PCMCI+, Sachs only", only_data: [serial noise], max_nodes: 11}
  # Every grid starts with the method's default.
  var_lingam_tuned: {base: var_lingam, label: "VARLiNGAM, tuned", tune: true, grid: {criterion: [bic, aic, null]}}
  pcmci_tuned: {base: pcmci, label: "PCMCI+, tuned", tune: true, grid: {alpha: [0.01, 0.05, 0.001, 1.0e-4, 1.0e-6, 1.0e-9, 1.0e-14]}}
data_models:
  lagged edges: {lagged: 0.5}
  seasons: {lagged: 0.5, season: 12}
  panel: {lagged: 0.5, units: 10}
  hidden series: {lagged: 0.5, factors: 3}
  serial noise: {serial: 0.9}
