# One departure from the paper's data at a time. Needs the extra `rivals`.
figure: robustness
networks: [alarm, barley, hailfinder, insurance, er-50-4, sf-50-6]  # the last two are denser
sample_sizes: [100, 500]
repetitions: 4
algorithms: [annealed, s2, ica, pairwise, etpia, flop, var_sort]
data_models:
  paper: {}
  uniform noise: {noise: uniform}
  exponential noise: {noise: exponential}
  Student-t noise: {noise: student_t}
  mixed noise: {noise: mixed}
  Gaussian noise: {noise: gaussian}
  unequal scales: {noise_scales: [0.5, 2]}
  standardised: {scaling: standardised}
  iSCM: {scaling: iscm}
  weak weights: {weights: [0.1, 1]}
  hidden confounders: {confounders: 0.1}
  outliers: {outliers: 0.01}
  measurement error: {measurement_error: 0.1}
