target: bench.algorithms:DirectLiNGAM
label: DirectLiNGAM (kernel)
