"""Tests of a fitted regression, from the packages car, lmtest and sandwich."""
