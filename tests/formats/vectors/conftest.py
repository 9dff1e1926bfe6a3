import pytest

from tests.formats.vectors.samples import as_bytes


@pytest.fixture
def save(tmp_path):
    def save(content, name="download"):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(content))
        return path

    return save
