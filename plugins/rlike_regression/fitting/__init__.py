"""From a model frame to estimates. `irls`, `families` and `links` work on plain arrays."""
