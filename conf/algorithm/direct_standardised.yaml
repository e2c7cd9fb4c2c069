base: direct
label: DirectLiNGAM (kernel, standardised)
params: {standardise: true}
