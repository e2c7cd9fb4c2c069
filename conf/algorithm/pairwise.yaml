target: bench.algorithms:PairwiseLiNGAM
label: Pairwise-LiNGAM
