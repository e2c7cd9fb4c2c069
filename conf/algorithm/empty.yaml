target: bench.algorithms:EmptyGraph
label: Empty graph
