"""Filling in an editing page's form over plain HTTP."""

from collections import defaultdict
from html.parser import HTMLParser
from urllib.parse import parse_qs, urlsplit

from tests.service.console.visitor import field


class Form(HTMLParser):
    """The page's last form, with the values that a browser would send."""

    def __init__(self, visitor, address):
        super().__init__()
        self.visitor, self.open, self.in_template = visitor, None, False
        page = visitor.get(address)
        assert page.status_code == 200, page.text
        self.feed(page.text)

    def handle_starttag(self, tag, pairs):
        given = dict(pairs)
        if tag == "form":
            self.action, self.fields = given.get("hx-post"), defaultdict(list)
        elif tag == "template":
            self.in_template = True
        elif tag == "option" and self.open:
            if "selected" in given or not self.fields[self.open]:
                self.fields[self.open] = [given["value"]]
        elif tag in ("select", "textarea"):
            self.open, self.tag = given["name"], tag
        elif tag == "input" and "name" in given and not self.in_template:
            is_box = given.get("type") == "checkbox"
            if not is_box or "checked" in given:
                self.fields[given["name"]].append(given.get("value", "on" if is_box else ""))

    def handle_endtag(self, tag):
        self.in_template &= tag != "template"
        self.open = None if tag in ("select", "textarea") else self.open

    def handle_data(self, text):
        if self.open and self.tag == "textarea":
            self.fields[self.open] = [text]

    def send(self, typed=None, to=""):
        """What is typed stays in the form, and so does what a conflict adds to it."""
        self.fields.update(typed or {})
        response = self.visitor.post(self.action + to, self.fields)
        if 'name="base"' in response.text:
            self.fields["base"] = field(response, "base")
        return response

    def save(self, typed=None, to=""):
        """What the page would offer to undo."""
        response = self.send(typed, to)
        assert response.status_code == 200, response.text
        if "hx-redirect" not in response.headers:
            return field(response, "entry") if 'name="entry"' in response.text else "nothing"
        return parse_qs(urlsplit(response.headers["hx-redirect"]).query)["saved"][0]
