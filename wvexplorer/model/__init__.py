"""The arithmetic. It reads none of the user's files, and only `work` writes any."""
