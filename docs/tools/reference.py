"""Write docs/python.md from the docstrings: `python docs/tools/reference.py`."""

import inspect
import re
from pathlib import Path

import scorewright
from scorewright.learning.options import TrainingOptions

PAGE = Path(__file__).parents[1] / "python.md"
METHODS = "score score_many score_table infer read decide application_schema save"
HEAD = """\
# Python reference

<!-- Made from the docstrings by `python docs/tools/reference.py`. Do not edit. -->

These names are in the package `scorewright`, except `TrainingOptions`, which is in
`scorewright.learning.options`. Scoring returns a `Result`, which has `.to_dict()` and
[the fields of the HTTP answer](decisions.md#the-result).
"""
ERRORS = """\
## Errors

Each has a `code`. `ModelError` and `ApplicationError` also have `errors`, as
[over HTTP](service.md#errors).
"""


def public_calls():
    named = {name: getattr(scorewright, name) for name in scorewright.__all__}
    functions = {name: call for name, call in named.items() if inspect.isfunction(call)}
    methods = {f"Model.{name}": getattr(scorewright.Model, name) for name in METHODS.split()}
    return functions | {"TrainingOptions": TrainingOptions} | methods


def describe(name, call):
    """One section. It raises unless the docstring's `Args:` describe exactly the parameters."""
    summary, _, arguments = inspect.getdoc(call).partition("\n\nArgs:\n")
    entries = re.findall(r"(?m)^    (\w[\w, ]*): (.+(?:\n {8}.+)*)", arguments)
    described = {each for names, _ in entries for each in names.split(", ")}
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(call).parameters.values()
        if parameter.name != "self"
    ]
    if mismatched := described ^ {parameter.name for parameter in parameters}:
        raise ValueError(f"the docstring and signature of {name} differ in {sorted(mismatched)}")
    signature = str(inspect.Signature(parameters)).replace("=<factory>", "=...")
    items = [f"- `{names}`: {' '.join(text.split())}\n" for names, text in entries]
    return f"## `{name}`\n\n    {name}{signature}\n\n{summary}\n\n{''.join(items)}".rstrip() + "\n"


def page():
    sections = [describe(name, call) for name, call in public_calls().items()]
    errors = [
        f"- `{name}`: {inspect.getdoc(getattr(scorewright, name)).splitlines()[0]}"
        for name in scorewright.__all__
        if name.endswith("Error")
    ]
    return "\n".join([HEAD, *sections, ERRORS, *errors, ""])


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8", newline="\n")
