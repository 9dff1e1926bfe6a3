"""What follows from a state and its space: terms, neighbours, the map's layout and colours."""
