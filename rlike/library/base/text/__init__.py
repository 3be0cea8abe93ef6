"""Strings, and patterns that search them."""
