"""R's own packages: base, stats, utils and the data sets, one module a topic."""
