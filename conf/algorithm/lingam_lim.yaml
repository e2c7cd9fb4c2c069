target: bench.algorithms:lim
label: LiM (corrected)
tolerance: 0.06  # its optimiser magnifies rounding
lags: 0  # it gets the table as a method from another package does
