"""Plugins: the hooks, their discovery, and `rlike.plugin.api`, which is all that one imports."""
