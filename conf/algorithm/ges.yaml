target: bench.algorithms:ges
label: GES
params: {penalty: 2.0}
partly_directed: true
requires: {module: andrey}
