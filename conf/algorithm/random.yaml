target: bench.algorithms:RandomGraph
label: Random graph
told: edge_count
