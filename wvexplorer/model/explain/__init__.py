"""The steps behind a number, kept so that a student can follow them."""
