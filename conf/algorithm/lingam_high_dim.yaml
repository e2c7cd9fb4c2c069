target: bench.algorithms:high_dim
label: lingam.HighDimDirectLiNGAM (one conditioning set)
requires: {module: lingam}
