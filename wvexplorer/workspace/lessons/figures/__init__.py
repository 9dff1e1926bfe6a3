"""The figures that a lesson's text can ask for. Each raises InputError if it has no value.

The names of each function's arguments after the scene are shown to the lesson's author.
"""

from wvexplorer.workspace.lessons.figures import building, change, counts, planes, senses, words

FIGURES = words.FIGURES | counts.FIGURES | building.FIGURES | planes.FIGURES | change.FIGURES
FIGURES |= senses.FIGURES
