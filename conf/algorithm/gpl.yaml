target: bench.algorithms:GPL
label: GPL (reconstructed)
