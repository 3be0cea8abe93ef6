"""R's base package."""

R_PACKAGE = "base"
