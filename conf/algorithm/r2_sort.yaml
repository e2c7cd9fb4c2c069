target: bench.algorithms:SortAndPrune
label: Sort by R²
params: {key: r2}
