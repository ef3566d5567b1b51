import re
from pathlib import Path

import pytest

from scorewright.errors import ScorewrightError
from scorewright_service.settings import PREFIX, Settings, read_settings

PAGE = Path(__file__).parents[2] / "docs" / "service.md"


def test_every_setting_is_documented_with_its_default():
    rows = re.findall(rf"^\| `{PREFIX}(\w+)` \| `(.*?)` \|", PAGE.read_text("utf-8"), re.MULTILINE)
    fields = Settings.model_fields.items()
    assert dict(rows) == {name.upper(): str(field.default) for name, field in fields}


def test_a_wrong_setting_is_named(monkeypatch):
    monkeypatch.setenv("SCOREWRIGHT_MAX_BATCH_ITEMS", "0")
    with pytest.raises(ScorewrightError, match=r"SCOREWRIGHT_MAX_BATCH_ITEMS: .* greater than 0"):
        read_settings()
