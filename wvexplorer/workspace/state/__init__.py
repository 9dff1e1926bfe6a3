"""What the user has set up, as one frozen value, and the pure edits of it."""
