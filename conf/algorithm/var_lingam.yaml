target: bench.algorithms:var_lingam
label: VARLiNGAM
params: {lags: 3, criterion: bic}  # BIC, its default, chooses among up to three lags
requires: {module: lingam}
