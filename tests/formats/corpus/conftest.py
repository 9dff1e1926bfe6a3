import pytest

from wvexplorer.formats.corpus.reader import read_corpus


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_corpus([tmp_path / name], **options)

    return read
