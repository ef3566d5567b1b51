// A form with `data-kept` comes back as it was left. Its values are personal, so they stay in this
// tab's session storage, never in a URL, and go when someone else signs in or the user signs out.

import { csrfToken } from "./requests.js";

if (sessionStorage.getItem("session") !== csrfToken) {
  sessionStorage.clear();
  sessionStorage.setItem("session", csrfToken);
}

const form = document.querySelector("[data-kept]");
const query = new URLSearchParams(location.search);
const isReturn = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
const isApplicants = (name) => name.startsWith("input.") || name === "as_of";

const fields = () => [...form.elements].filter((field) => field.name && field.type !== "hidden");
const valueOf = (field) => (field.type === "checkbox" ? field.checked : field.value);
const recall = (key) => JSON.parse(sessionStorage.getItem(key)) ?? {};

function keep(key) {
  const now = Object.fromEntries(fields().map((field) => [field.name, valueOf(field)]));
  sessionStorage.setItem(key, JSON.stringify({ ...recall(key), ...now }));
}

function put(field, value) {
  if (field.options && ![...field.options].some((option) => option.value === value)) {
    if (!isApplicants(field.name)) return;
    field.add(new Option(value || "Missing", value)); // another version's category
  }
  field[field.type === "checkbox" ? "checked" : "value"] = value;
  const slider = field.parentElement.querySelector('[type="range"]');
  if (slider && value !== "") slider.value = value;
}

function restore(key, isGiven) {
  const kept = recall(key);
  const differs = (field) => field.name in kept && kept[field.name] !== valueOf(field);
  const changed = fields().filter((field) => differs(field) && !isGiven(field.name));
  if (!changed.length) return;
  for (const field of changed) put(field, kept[field.name]);
  if (changed.some((field) => isApplicants(field.name))) {
    form.querySelector(".chips [aria-current]")?.removeAttribute("aria-current");
  }
  document.querySelector(form.getAttribute("hx-target")).classList.add("outdated");
  htmx.trigger(form, "submit");
}

// An applicant follows from page to page, unless a link names another.
function keepApplicant(key) {
  const namesApplicant = query.has("example") || [...query.keys()].some(isApplicants);
  restore(key, (name) => !isReturn && (isApplicants(name) ? namesApplicant : query.has(name)));
  keep(key);
  form.addEventListener("input", () => keep(key));
}

// A search comes back only with Back. One without a reference has its own URL, and needs no help.
function keepSearch(key) {
  if (isReturn) restore(key, () => false);
  else sessionStorage.removeItem(key);
  form.addEventListener("htmx:afterRequest", ({ detail }) => {
    if (detail.xhr.status === 200 && !detail.xhr.getResponseHeader("HX-Redirect")) keep(key);
  });
}

// By then htmx has read the page.
window.addEventListener("load", () => {
  if (form?.role === "search") keepSearch(location.href);
  else if (form) keepApplicant(`applicant ${form.dataset.kept}`);
});
document.querySelector("form.account")?.addEventListener("submit", () => sessionStorage.clear());
