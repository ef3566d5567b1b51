"""The console's URLs."""

from collections.abc import Mapping
from importlib.metadata import version
from urllib.parse import quote, urlencode

from scorewright.document.paths import leaves, spell_path
from scorewright_service.web.root_path import prefixed

ROOT = "/console"
# With the release in the URL, no browser keeps an old script after an upgrade.
STATIC = f"{ROOT}/static/{version('scorewright')}"
INPUT_FIELD = "input."


def link(*parts: object, **query: object) -> str:
    """A URL under the console, whatever its parts hold. Empty fields are left out."""
    path = "/".join(quote(str(part), safe="") for part in parts)
    fields = urlencode({name: value for name, value in query.items() if value not in (None, "")})
    return prefixed(f"{ROOT}/{path}?{fields}" if fields else f"{ROOT}/{path}")


def static(file: str) -> str:
    return prefixed(f"{STATIC}/{file}")


def model_link(name: str, /, *parts: object, **query: object) -> str:
    return link("models", name, *parts, **query)


def trial_link(name: str, version: int | None, application: Mapping[str, object]) -> str:
    """Only for made-up applicants: a URL ends up in histories and in proxies' logs."""
    fields = {INPUT_FIELD + spell_path(path): value for path, value in leaves(application)}
    return model_link(name, "try", version=version, **fields)
