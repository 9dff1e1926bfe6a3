"""What one look at a source found."""

from wvexplorer.formats.files.inputs import Probe as Probe
from wvexplorer.formats.files.inputs import files_among as files_among
