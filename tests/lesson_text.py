def plain(filled):
    """A step's filled text as one string."""
    return "".join(piece if isinstance(piece, str) else piece.shown for piece in filled)
