target: bench.algorithms:boss
label: BOSS
params: {penalty: 2.0}
partly_directed: true
requires: {module: andrey}
