"""Reading and writing the user's files. Every path passes through `access.user_path`."""

R_PACKAGE = "base"
