"""Small files of words: pairs, analogy questions, ratings, stop words and groups."""
