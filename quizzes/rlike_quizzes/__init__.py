"""The question banks, one file a topic."""
