"""Every page that links lead to, on a telephone: it fits, and speaks no code."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from scorewright_service.demo import example
from tests.service.console.browsing import serve
from tests.service.console.visitor import PAGES
from tests.service.releases.desk import ok

FAULTS = """() => {
  const faults = [], page = document.documentElement;
  for (const each of document.querySelectorAll("main details")) each.open = true;
  for (const each of document.querySelectorAll(".card")) each.style.contentVisibility = "visible";
  for (const each of [page, ...document.querySelectorAll("body :not(input, select, textarea)")]) {
    const scrolls = each === page || /auto|scroll/.test(getComputedStyle(each).overflowX);
    if (scrolls && each.scrollWidth > each.clientWidth + 1) {
      faults.push(`scrolls sideways: ${each.tagName} ${each.innerText.slice(0, 40)}`);
    }
  }
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), range = new Range();
  while (texts.nextNode()) {
    if (texts.currentNode.parentElement.closest(".hidden, .skip")) continue;
    for (const word of texts.currentNode.data.matchAll(/\\b[A-Za-z]{2,20}\\b/g)) {
      range.setStart(texts.currentNode, word.index);
      range.setEnd(texts.currentNode, word.index + word[0].length);
      const lines = new Set([...range.getClientRects()].map((box) => Math.round(box.top)));
      if (lines.size > 1) faults.push(`breaks mid-word: ${word[0]}`);
    }
  }
  return faults;
}"""
SECTIONS = "inputs|factors|rules|offers|policy|inference"
CODE = re.compile(rf"`.*|\b(?:{SECTIONS})\.\w+\S*|\{{\w+: .*", re.IGNORECASE)


def kind_of(url):
    """Addresses that differ only in an id or a value lead to pages of one kind."""
    parts = urlsplit(url)
    fields = {name.partition(".")[0] for name in parse_qs(parts.query)} - {"version", "example"}
    return re.sub(r"[0-9a-f]{16,}", "", parts.path), frozenset(fields)


@pytest.mark.slow
def test_no_page_scrolls_sideways_breaks_a_word_or_shows_code(bank, sign_in, demo_model):
    serve(bank, demo_model.document.replace(name=bank.name))
    rows = example.split_applications()[1].head(80).to_dicts()
    items = [
        {
            "application": {field: row[field] for field in example.APPLICATION},
            "reference": f"{number:0200}",
            "protected": {"marital": row["marital"]},
        }
        for number, row in enumerate(rows)
    ]
    made = ok(bank.ann.post(f"{bank.url}/score/batch", json={"items": items}))["results"]
    for number, result in enumerate(made[:30]):
        bank.record_outcome(result, number % 3 == 0)
    ok(bank.send("PUT", "/draft", bank.get("/draft") | {"inference": {"and": {"werners": 0.8}}}))
    bank.freeze()

    page = sign_in("admin", "/")
    page.set_viewport_size({"width": 390, "height": 800})
    first = (*PAGES, "plot?across=amount&down=income")
    grids = ("plot?across=home&down=income", "plot?across=home&down=job")
    waiting = [page.url, *(f"{bank.server.url}{bank.pages}/{each}" for each in first)]
    seen, faults = set(), {}
    while waiting:
        if kind_of(url := waiting.pop(0)) in seen:
            continue
        seen.add(kind_of(url))
        assert page.goto(url).ok, url
        expect(page.locator(".waiting, .htmx-request")).to_have_count(0)
        if found := page.evaluate(FAULTS) + CODE.findall(page.inner_text("body")):
            faults[url.removeprefix(bank.server.url)] = found
        links = page.locator("a[href*='/console/']:not([download])")
        for link in links.evaluate_all("all => all.map((each) => each.href)"):
            # The server is shared, and the other tests' models and jobs are no part of this.
            if bank.name in link or (bank.name in url and "/models/" not in link):
                waiting.append(link)
    for grid in grids:
        page.goto(f"{bank.pages}/{grid}")
        assert page.locator(".grid").count()
        faults |= {grid: found} if (found := page.evaluate(FAULTS)) else {}
    assert faults == {}
    assert len(seen) > len(first)
