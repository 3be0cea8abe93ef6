"""The parts of knitr that R Markdown files call."""

R_PACKAGE = "knitr"
