import pytest

from counterpanel_engine.material.attachments import read_attachment
from counterpanel_engine.material.sources import Material


@pytest.fixture
def read(tmp_path):
    def saved_and_read(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_attachment(tmp_path / name)

    return saved_and_read


@pytest.fixture
def where():
    def place_of(file, quote):
        found = Material("Well?", [file]).find(quote)
        return found and found.where

    return place_of
