target: bench.algorithms:S2LiNGAM
label: S2-LiNGAM
