"""The language itself: code, functions, environments, dispatch, conditions and packages."""
