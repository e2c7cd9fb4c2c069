target: bench.algorithms:fci
label: FCI
params: {alpha: 0.05}  # its package's default
requires: {module: causallearn, extra: rivals}
