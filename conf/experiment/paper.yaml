# The paper's experiment. Every other experiment starts from these values.
networks: [alarm, mildew, barley, hepar2, win95pts, hailfinder]
sample_sizes: [50, 100, 200, 500]
repetitions: 20
algorithms: [s2, ica, pairwise, etpia]
