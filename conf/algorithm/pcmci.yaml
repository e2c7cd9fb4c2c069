target: bench.algorithms:pcmci
label: PCMCI+
params: {lags: 3, alpha: 0.01}  # its package's default level
requires: {module: tigramite, extra: rivals}
