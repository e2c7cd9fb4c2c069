# One departure from the paper's data at a time. Needs the extra `rivals`.
figure: robustness
networks: [child, mildew, er-20-4, sf-40-4]  # the last two are denser
sample_sizes: [100, 500]
repetitions: 10
algorithms:
  [annealed, s2, ica, pairwise, pairwise_ebic, etpia, etpia_ebic, flop, flop_oriented,
   lingam_resit, lingam_lim, var_sort,
   s2_imputed, s2_repaired, s2_ranked, ica_imputed, ica_repaired, ica_winsorised,
   pairwise_imputed, pairwise_repaired, pairwise_ranked,
   etpia_imputed, etpia_repaired, etpia_winsorised, flop_imputed, flop_repaired, flop_ranked,
   flop_lagged]
methods:
  pairwise_ebic: {base: pairwise, label: "Pairwise-LiNGAM, EBIC", params: {pruner: ebic}}
  etpia_ebic: {base: etpia, label: "ETPIA, EBIC", params: {pruner: ebic}}
  flop: {only_data: [Gaussian noise]}  # where orienting its edges is guesswork
  lingam_resit: {only_data: [curved effects], max_nodes: 20}
  lingam_lim: {only_data: [two-valued columns], max_nodes: 20}
  # Under each flaw a rival also runs with its best cleaning step, if one gained over 0.02 of F1.
  # They were chosen on other data, from seed=1 with a grid of `clean`.
  s2_imputed: {base: s2, label: "S2-LiNGAM, imputed", params: &imputed {clean: impute}, only_data: [missing cells]}
  ica_imputed: {base: ica, label: "ICA-LiNGAM, imputed", params: *imputed, only_data: [missing cells]}
  pairwise_imputed: {base: pairwise_ebic, label: "Pairwise-LiNGAM, EBIC, imputed", params: *imputed, only_data: [missing cells]}
  etpia_imputed: {base: etpia_ebic, label: "ETPIA, EBIC, imputed", params: *imputed, only_data: [missing cells]}
  flop_imputed: {base: flop_oriented, label: "FLOP, oriented, imputed", params: *imputed, only_data: [missing cells]}
  s2_repaired: {base: s2, label: "S2-LiNGAM, outliers imputed", params: &repaired {clean: [blank_outliers, impute]}, only_data: &wild [outliers, typos, five flaws at once]}
  ica_repaired: {base: ica, label: "ICA-LiNGAM, outliers imputed", params: *repaired, only_data: *wild}
  pairwise_repaired: {base: pairwise_ebic, label: "Pairwise-LiNGAM, EBIC, outliers imputed", params: *repaired, only_data: *wild}
  etpia_repaired: {base: etpia_ebic, label: "ETPIA, EBIC, outliers imputed", params: *repaired, only_data: *wild}
  flop_repaired: {base: flop_oriented, label: "FLOP, oriented, outliers imputed", params: *repaired, only_data: [outliers, typos]}
  s2_ranked: {base: s2, label: "S2-LiNGAM, normal scores", params: &ranked {clean: [normal_scores, impute]}, only_data: [skewed columns]}
  pairwise_ranked: {base: pairwise_ebic, label: "Pairwise-LiNGAM, EBIC, normal scores", params: *ranked, only_data: [skewed columns]}
  flop_ranked: {base: flop_oriented, label: "FLOP, oriented, normal scores", params: *ranked, only_data: [skewed columns, censored columns, five flaws at once]}
  ica_winsorised: {base: ica, label: "ICA-LiNGAM, winsorised", params: &winsorised {clean: winsorise}, only_data: [Student-t noise, skewed columns, censored columns, curved effects]}
  etpia_winsorised: {base: etpia_ebic, label: "ETPIA, EBIC, winsorised", params: *winsorised, only_data: [skewed columns, spreading noise]}
  # The others get earlier rows by default.
  flop_lagged: {base: flop_oriented, label: "FLOP, oriented, with lags", lags: auto, only_data: [serial dependence]}
data_models:
  paper: {}
  uniform noise: {noise: uniform}
  exponential noise: {noise: exponential}
  Student-t noise: {noise: student_t}
  Gumbel noise: {noise: gumbel}
  mixed noise: {noise: mixed}
  Gaussian noise: {noise: gaussian}
  unequal scales: {noise_scales: [0.5, 2]}
  standardised: {scaling: standardised}
  iSCM: {scaling: iscm}
  weak weights: {weights: [0.1, 1]}
  hidden confounders: {confounders: 0.1}
  one common cause: {common_cause: 0.5}
  outliers: {outliers: 0.01}
  typos: {typos: 0.002}
  missing cells: {missing: 0.1}
  measurement error: {measurement_error: 0.1}
  skewed columns: {skewed: 0.5}
  ratings: {ratings: 0.5}
  censored columns: {censored: 0.5}
  two-valued columns: {binary: 0.25}
  curved effects: {curved: 0.5}
  spreading noise: {spreading: 0.5}
  serial dependence: {serial: 0.9}
  five flaws at once: {outliers: 0.005, missing: 0.03, skewed: 0.3, curved: 0.25, binary: 0.15}
