"""The figures as a menu offers them."""

TITLES = {
    "Words": {
        "cosine": "Cosine of two words",
        "angle": "Angle between two words",
        "euclidean": "Distance between two words",
        "length": "Length of a word's vector",
        "nearest": "Nearest word",
        "nearest-euclidean": "Nearest word by distance",
        "nearer": "Which of two is nearer to a word",
        "answer": "Answer to the analogy",
        "words": "Number of words",
        "dimensions": "Number of dimensions",
    },
    "Counts": {
        "count": "Count of a word with a context",
        "weight": "Weight of a word with a context",
        "frequency": "How often a word occurs",
        "tokens": "Length of the text",
        "probability": "Probability of a context, given a word",
        "ratio": "Ratio of two words' probabilities",
    },
    "Map": {
        "variance": "Share of the variance kept",
        "neighbours-kept": "Neighbours kept, of ten",
        "same-group": "Share with a neighbour in their group",
        "same-group-by-chance": "That share by chance",
    },
    "Arrows": {
        "consistency": "Consistency",
        "consistency-here": "Consistency on the map",
        "arrows-kept": "Share of the arrows kept",
        "pairing": "Pairing",
        "accuracy": "Share of partners found",
    },
    "Documents": {
        "documents": "Number of documents",
        "document-count": "Count of a word in a document",
        "document-length": "Length of a document",
        "document-cosine": "Cosine of two documents",
        "document-angle": "Angle between two documents",
        "document-euclidean": "Distance between two documents",
    },
    "Dimensions": {
        "singular-value": "A singular value",
        "svd-kept": "Share that the cut keeps",
        "svd-error": "Error of the cut",
        "line-variance": "Variance along the line",
        "peak-variance": "Variance along the best line",
        "peak-angle": "Angle of the best line",
    },
    "Recipe": {"setting": "A setting", "loss": "Loss in training", "glove-fit": "GloVe's fit"},
}
