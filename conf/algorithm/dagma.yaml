target: bench.algorithms:dagma
label: DAGMA
params: {lambda1: 0.03, w_threshold: 0.3}  # its package's defaults
requires: {module: dagma.linear, extra: dagma}
