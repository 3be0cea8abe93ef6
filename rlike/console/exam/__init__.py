"""`rlike exam`: mock exams at the terminal, and on paper."""
