target: bench.algorithms:lim
label: LiM (corrected)
tolerance: 0.06  # its optimiser magnifies rounding
