"""Hydra configuration: one file per algorithm and per experiment."""
