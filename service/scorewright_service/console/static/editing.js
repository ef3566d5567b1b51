// The editing forms: lists that grow and shrink, and buttons that fill in fields.

const tell = (element) => element.dispatchEvent(new Event("input", { bubbles: true }));

document.addEventListener("click", ({ target }) => {
  const list = target.closest(".entries");
  if (target.matches("[data-add]")) {
    const row = list.querySelector("template").content.firstElementChild.cloneNode(true);
    target.parentElement.before(row);
    row.querySelector("label input").focus();
  } else if (target.matches("[data-remove]")) {
    target.closest(".entry-row").remove();
    list.querySelector("[data-add]").focus();
    tell(list);
  } else if (target.matches("[data-fill]")) {
    for (const [name, value] of Object.entries(JSON.parse(target.dataset.fill))) {
      const field = target.form.elements.namedItem(name);
      field.value = value ?? "";
      tell(field);
    }
  } else if (target.matches("[data-discard]")) {
    forgetChanges(target.closest("form"));
  }
});

// The arrow keys step a number that has no slider.
document.addEventListener("keydown", (event) => {
  const field = event.target;
  const next = Number(field.value) + { ArrowUp: 1, ArrowDown: -1 }[event.key] * field.dataset.step;
  if (Number.isNaN(next) || !field.value) return;
  event.preventDefault();
  field.value = Number(next.toPrecision(12));
  tell(field);
});

function forgetChanges(form) {
  for (const part of [form, ...form.querySelectorAll(".unsaved")]) part.classList.remove("unsaved");
}

document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
  const form = detail.elt.closest("form");
  if (form && detail.xhr.getResponseHeader("HX-Redirect")) forgetChanges(form);
});

// A refusal can hold a button of its own.
document.addEventListener("htmx:afterRequest", () => {
  for (const slot of document.querySelectorAll(".errors")) htmx.process(slot);
});
