# The paper's experiment with this project's own method added.
algorithms: [s2, ica, pairwise, etpia, annealed]
