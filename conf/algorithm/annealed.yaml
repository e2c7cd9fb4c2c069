target: bench.algorithms:AnnealedLiNGAM
label: Annealed-LiNGAM (ours)
tolerance: 0.06  # rounding can send a chain down another path
