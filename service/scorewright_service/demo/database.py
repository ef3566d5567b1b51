"""Keeping the demo's admin key and made-up decisions out of a real database."""

from scorewright.errors import ScorewrightError
from scorewright_service.access import OPERATOR
from scorewright_service.settings import Settings, read_settings
from scorewright_service.store.contents import read_contents

FILE = "scorewright-demo.db"
KEY_NAMES = BANK, OFFICER, APPROVER = "demo-bank", "demo-officer", "demo-approver"
COMMENT = "The example model"  # Stored, and tells the example from a user's model of its name.


def demo_settings(example: str) -> Settings:
    """The settings, with a database that holds only what the demo or its keys have made."""
    settings = read_settings()
    if "database_url" not in settings.model_fields_set:
        settings = settings.model_copy(update={"database_url": f"sqlite:///{FILE}"})
    found = read_contents(settings.database_url)
    published = {(each.model, each.comment) for each in found.versions if OPERATOR in each.authors}
    own = {model for model, creator in found.creators.items() if creator in KEY_NAMES}
    own |= {example} if (example, COMMENT) in published else set()
    models = (found.creators.keys() - own) | {name for name, _ in published - {(example, COMMENT)}}
    others = [f"the key `{name}`" for name in sorted(found.key_names - set(KEY_NAMES))]
    others += [f"the model `{name}`" for name in sorted(models)]
    if others:
        raise ScorewrightError(
            f"the database holds {others[0]}, which is not the demo's, so it was left alone; "
            f"run the demo with SCOREWRIGHT_DATABASE_URL unset, in a folder without a {FILE}"
        )
    return settings
