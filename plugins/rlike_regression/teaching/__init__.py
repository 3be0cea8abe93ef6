"""A regression in words, for `explain` and `quiz`."""
