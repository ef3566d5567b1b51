// Every request carries the CSRF token, and a refusal is shown without touching what was typed.

export const csrfToken = document.querySelector('meta[name="csrf-token"]').content;

const isLive = (element) => element.matches("[data-live]");

function slotFor(element) {
  const own = element.closest("form")?.querySelector(".errors");
  return own ?? document.getElementById("alerts");
}

// `html` is the server's own escaped markup.
export function showRefusal(element, html) {
  const slot = element.querySelector(":scope > .waiting") ? element : slotFor(element);
  slot.innerHTML = html;
  slot.scrollIntoView({ block: "nearest" });
}

export function showNoAnswer(element) {
  const text = "The service did not answer. What you typed is still here; try again.";
  const notice = `<p class="notice bad">${text}</p>`;
  // The next answer clears the page's alerts, but not a form's.
  if (isLive(element)) document.getElementById("alerts").innerHTML = notice;
  else showRefusal(element, notice);
}

document.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.headers["X-CSRF-Token"] = csrfToken;
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.xhr.status < 400) {
    document.getElementById("alerts").replaceChildren();
    return;
  }
  detail.isError = false;
  const isOurs = detail.xhr.getResponseHeader("Content-Type")?.startsWith("text/html");
  if (isOurs && detail.xhr.getResponseHeader("Content-Security-Policy")) {
    showRefusal(detail.requestConfig.elt, detail.xhr.responseText);
  } else {
    showNoAnswer(detail.requestConfig.elt); // a proxy's page, say
  }
});

document.addEventListener("htmx:sendError", ({ detail }) => showNoAnswer(detail.elt));

// What `data-live` fetches belongs to the form as it was sent. So it is hidden while a newer answer
// is slow, and at once if there is none.
document.addEventListener("htmx:beforeRequest", ({ detail }) => {
  if (isLive(detail.elt)) detail.target.classList.add("awaited");
});
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (!isLive(detail.elt)) return;
  const isAnswered = detail.xhr.status >= 200 && detail.xhr.status < 300;
  detail.target.classList.remove("awaited");
  detail.target.classList.toggle("outdated", !isAnswered);
});

for (const live of document.querySelectorAll("[data-live]")) {
  const form = live.closest("form");
  // Or Back would refill the fields, beside a result that was made without them.
  form?.setAttribute("autocomplete", "off");
  window.addEventListener("online", () => {
    if (form && document.querySelector(".outdated")) htmx.trigger(form, "input");
  });
}
