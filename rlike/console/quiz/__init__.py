"""`rlike quiz` and the R function `quiz()`: the tutor's questions, asked at the terminal."""
