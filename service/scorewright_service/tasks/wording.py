"""The library advises in the options of the command line. A request has them as its fields."""

import re

# What stands in backticks is a user's name for something, and stays as it is.
_NAME_OR_OPTION = re.compile(
    r"`[^`]*`|(?P<base>with --from)|(?<![^\s(])--(?P<option>[a-z]+)(?: '(?P<of>.*?)'(?= --|$))?",
    re.MULTILINE,
)


def for_requests(message: str) -> str:
    return _NAME_OR_OPTION.sub(_as_field, re.sub(r"`(bad|good)=`", r"`\1`", message))


def _as_field(found: re.Match[str]) -> str:
    if found["base"]:
        return "without `learn_rules`"
    if not found["option"]:
        return found[0]
    return f"`{found['option']}`" + (f" for `{found['of']}`" if found["of"] else "")
