target: bench.algorithms:SortAndPrune
label: Sort by variance
params: {key: variance}
