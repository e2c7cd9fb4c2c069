base: dagma
label: DAGMA (λ = 0.1, standardised)
params: {lambda1: 0.1, standardise: true}  # for tables in arbitrary units
