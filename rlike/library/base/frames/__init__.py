"""Data frames: making, indexing, joining and reshaping them."""
