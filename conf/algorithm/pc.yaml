target: bench.algorithms:pc
label: PC
params: {alpha: 0.05}
partly_directed: true
requires: {module: andrey}
