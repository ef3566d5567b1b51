// Small comforts in forms: sliders, fields that depend on others, filters, and unsaved work.

function followSlider({ target }) {
  const [field, slider] = target.closest(".number")?.querySelectorAll("input") ?? [];
  if (target === slider) field.value = slider.value;
  else if (slider && field.value !== "") slider.value = field.value;
}

// The arrow keys step a number as they would its slider.
function step(event) {
  const direction = { ArrowUp: 1, ArrowDown: -1 }[event.key];
  const field = event.target;
  const slider = field.closest(".number")?.querySelector('[type="range"]');
  const next = Number(field.value) + direction * slider?.step;
  if (Number.isNaN(next) || field.list) return;
  event.preventDefault();
  field.value = Number(next.toPrecision(12));
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

// `data-when` names a field, and `data-is` lists the values for which this part applies.
function showWhatApplies() {
  for (const part of document.querySelectorAll("[data-when]")) {
    const value = new FormData(part.closest("form")).get(part.dataset.when) ?? "";
    part.hidden = part.disabled = !part.dataset.is.split(" ").includes(value);
  }
}

function filter({ target }) {
  if (!target.dataset.filter) return;
  const wanted = target.value.trim().toLowerCase();
  for (const item of document.querySelectorAll(target.dataset.filter)) {
    item.hidden = !item.matches("form") && !item.textContent.toLowerCase().includes(wanted);
  }
}

function markFaultyFields() {
  const faulty = [...document.querySelectorAll("[data-faulty]")].map((each) => each.dataset.faulty);
  for (const field of document.querySelectorAll(".number [name]")) {
    field.ariaInvalid = faulty.includes(field.name);
  }
}

function noteChange({ target }) {
  target.closest("[data-guarded]")?.classList.add("unsaved");
  target.closest("form")?.querySelector(".chips [aria-current]")?.removeAttribute("aria-current");
}

// A section that was opened stays open when a new result replaces it.
let opened = [];
function noteOpened() {
  opened = [...document.querySelectorAll("details[id][open]")].map((each) => each.id);
}
function reopen() {
  for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
}

// These capture, so that a form is up to date before htmx reads it.
for (const listener of [followSlider, showWhatApplies, filter, noteChange]) {
  document.addEventListener("input", listener, true);
}
document.addEventListener("keydown", step);
document.addEventListener("htmx:beforeSwap", noteOpened);
document.addEventListener("htmx:afterSwap", reopen);
document.addEventListener("htmx:afterSwap", markFaultyFields);
window.addEventListener("beforeunload", (event) => {
  if (document.querySelector(".unsaved")) event.preventDefault();
});
document.querySelector("[data-back]")?.addEventListener("click", () => history.back());
document.querySelector(".side.choices [aria-current]")?.scrollIntoView({ block: "nearest" });
showWhatApplies();
