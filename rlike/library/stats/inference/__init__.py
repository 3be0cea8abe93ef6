"""Hypothesis tests, and their power. `htest` holds what they share."""
