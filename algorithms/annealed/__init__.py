"""Annealed-LiNGAM: a score, moves that keep its balance, and a schedule for the chains."""
