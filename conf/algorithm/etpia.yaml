target: bench.algorithms:ETPIA
label: ETPIA
