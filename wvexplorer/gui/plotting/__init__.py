"""Charts, and what is drawn on them."""
