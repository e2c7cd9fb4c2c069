base: dagma
label: DAGMA (λ = 0.1)
params: {lambda1: 0.1}  # the default suits many rows; this was the best of four on tuning seeds
