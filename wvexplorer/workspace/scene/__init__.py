"""What follows from a state and its dataset: terms, neighbours, the map's layout and colours."""
