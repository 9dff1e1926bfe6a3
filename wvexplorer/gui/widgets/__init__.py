"""Small parts that any panel can use."""
