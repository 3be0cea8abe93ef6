"""Minimising, solving, differentiating and interpolating functions."""
