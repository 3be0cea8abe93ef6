"""Matrices, arrays and tables of counts."""
