"""From the full space to a map: planes, and groups of words."""
