target: bench.algorithms:dagma
label: DAGMA
params: {lambda1: 0.02, w_threshold: 0.3}  # as in its authors' example
requires: {module: dagma.linear, extra: dagma}
