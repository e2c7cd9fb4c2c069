target: bench.algorithms:ICALiNGAM
label: ICA-LiNGAM
tolerance: 0.15  # where FastICA does not converge, its answer depends on rounding
