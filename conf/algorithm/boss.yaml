target: bench.algorithms:boss
label: BOSS
params: {penalty: 2.0, starts: 5}  # one start often stops at a poor order
partly_directed: true
requires: {module: andrey}
