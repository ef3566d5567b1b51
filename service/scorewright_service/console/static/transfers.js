// Slow work on a file that ends on the same page: a report to download, or outcomes to upload.

import { csrfToken, showNoAnswer, showRefusal } from "./requests.js";

// The service cannot tell how far it has got, so the bar shows that it is working, and for how long.
async function whileWorking(form, work) {
  const [status, started] = [form.querySelector(".working"), Date.now()];
  const tick = () => (status.querySelector("output").value = `${Math.round((Date.now() - started) / 1000)} s`);
  const timer = setInterval(tick, 1000);
  const control = form.querySelector('button, [type="file"]');
  tick();
  form.querySelector(".errors").replaceChildren();
  [status.hidden, control.disabled] = [false, true];
  try {
    await work();
  } catch {
    showNoAnswer(form);
  }
  clearInterval(timer);
  [status.hidden, control.disabled] = [true, false];
}

async function ask(form, url, options) {
  const response = await fetch(url, { ...options, headers: { "HX-Request": "true", "X-CSRF-Token": csrfToken } });
  if (!response.headers.has("Content-Security-Policy")) throw new Error("not the service's answer");
  if (response.ok) return response;
  showRefusal(form, await response.text());
}

document.querySelector("[data-download]")?.addEventListener("submit", (event) => {
  const form = event.currentTarget;
  event.preventDefault();
  whileWorking(form, async () => {
    const response = await ask(form, form.dataset.download);
    if (!response) return;
    const download = decodeURIComponent(response.headers.get("Content-Disposition").split('"')[1]);
    // Not as HTML, which a browser could open as one of the console's own pages.
    const href = URL.createObjectURL(new Blob([await response.blob()], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download }).click();
  });
});

document.querySelector("[data-send-file]")?.addEventListener("change", ({ currentTarget: form, target }) => {
  const [[body], answer] = [target.files, form.querySelector("[data-answer]")];
  if (!body) return;
  answer.replaceChildren();
  whileWorking(form, async () => {
    // A slice has no type of its own, so the file cannot pass for a form.
    const response = await ask(form, form.dataset.sendFile, { method: "POST", body: body.slice() });
    if (response) answer.innerHTML = await response.text();
  }).then(() => form.reset());
});
