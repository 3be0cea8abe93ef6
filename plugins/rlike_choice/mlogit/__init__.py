"""The mlogit package: choices explained by the traits of the alternatives and of the chooser."""

R_PACKAGE = "mlogit"
