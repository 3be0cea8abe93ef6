"""Question banks: `library` finds the files, and `reading` turns their TOML into `templates`."""
