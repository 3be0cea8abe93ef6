"""What `rlike quiz`, `rlike exam` and `rlike progress` share."""
