target: bench.algorithms:flop
label: FLOP
params: {penalty: 2.0, restarts: 50}  # as its README recommends
partly_directed: true
requires: {module: flopsearch, extra: rivals}
tolerance: 0.1  # it takes no seed
