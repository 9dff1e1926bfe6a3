"""One HTML file to hand out. Its markup, style and script are in resources/page."""
