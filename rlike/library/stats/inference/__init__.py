"""Hypothesis tests, and their power. `arguments` and `htest` hold what they share."""
