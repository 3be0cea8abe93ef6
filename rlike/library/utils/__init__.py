"""R's utils package."""

R_PACKAGE = "utils"
