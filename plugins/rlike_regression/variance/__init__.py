"""Analysis of variance and deviance: what each term explains, and how groups differ."""
