target: bench.algorithms:notears
label: NOTEARS
params: {lambda1: 0.1, w_threshold: 0.3}  # as in its authors' example
tolerance: 0.06  # its optimiser magnifies rounding
lags: 0  # it gets the table as a method from another package does
