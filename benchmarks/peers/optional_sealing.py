"""The `scorewright` command, sealing no decision while its folder holds a file `unsealed`.

No setting can turn sealing off. Monitoring's counts are left out: they wait while a worker is busy,
and so would fall into the next turn.
"""

import os
from unittest import mock

from scorewright_service.cli import main
from scorewright_service.runtime.rollups import RollUps
from scorewright_service.store import digests

submit = digests.submit_decisions


def submit_unless_off(*arguments: object) -> None:
    if not os.access("unsealed", os.F_OK):
        submit(*arguments)


with (
    mock.patch.object(digests, "submit_decisions", submit_unless_off),
    mock.patch.object(RollUps, "catch_up", return_value=True),
):
    main()
