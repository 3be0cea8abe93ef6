"""What to tell a student whose call has failed, or has quietly done nothing."""
