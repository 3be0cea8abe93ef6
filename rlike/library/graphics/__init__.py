"""R's graphics package."""

R_PACKAGE = "graphics"
