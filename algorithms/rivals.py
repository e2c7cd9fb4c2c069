"""Other people's methods, each as a function from a table to a matrix in our convention.

An undirected edge is returned in both directions.
"""
