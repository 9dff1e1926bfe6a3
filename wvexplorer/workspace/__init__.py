"""What the user is looking at: one frozen state, pure edits, undo, and the .wvx file."""
