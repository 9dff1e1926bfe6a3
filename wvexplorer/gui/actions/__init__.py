"""The window's own actions, as tables of records. Features bring theirs."""

from wvexplorer.gui.actions.edit import EDIT_ACTIONS
from wvexplorer.gui.actions.file import FILE_ACTIONS
from wvexplorer.gui.actions.help import HELP_ACTIONS
from wvexplorer.gui.actions.view import VIEW_ACTIONS

ACTIONS = FILE_ACTIONS + EDIT_ACTIONS + VIEW_ACTIONS + HELP_ACTIONS
