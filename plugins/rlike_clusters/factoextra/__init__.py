"""The factoextra package: pictures of clusters and components."""

R_PACKAGE = "factoextra"
