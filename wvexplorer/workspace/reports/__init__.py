"""What the tabs and panels say about a scene, worked out without Qt."""
