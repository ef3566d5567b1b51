import re
from pathlib import Path

import pytest

from scorewright.errors import ScorewrightError
from scorewright_service.settings import PREFIX, Settings, read_settings

PAGES = [Path(__file__).parents[2] / "docs" / name for name in ("service.md", "sign-on.md")]


def test_every_setting_is_documented_with_its_default():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    rows = re.findall(rf"^\| `{PREFIX}(\w+)` \| (?:`(.*?)`)? ?\|", text, re.MULTILINE)
    fields = Settings.model_fields.items()
    assert dict(rows) == {name.upper(): str(field.default) for name, field in fields}


def test_a_wrong_setting_is_named(monkeypatch):
    monkeypatch.setenv("SCOREWRIGHT_MAX_BATCH_ITEMS", "0")
    with pytest.raises(ScorewrightError, match=r"SCOREWRIGHT_MAX_BATCH_ITEMS: .* greater than 0"):
        read_settings()
