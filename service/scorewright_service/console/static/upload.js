// Sends a chosen file as the body of a request, and shows how far it has got.

import { csrfToken, showNoAnswer, showRefusal } from "./requests.js";

function upload(form, file) {
  const progress = form.querySelector("progress");
  const request = new XMLHttpRequest();
  const about = { name: file.name.slice(0, 200), encoding: form.elements.encoding.value };
  request.open("POST", `${form.dataset.upload}?${new URLSearchParams(about)}`);
  request.setRequestHeader("X-CSRF-Token", csrfToken);
  request.setRequestHeader("HX-Request", "true");
  request.setRequestHeader("Content-Type", "application/octet-stream");
  request.upload.onprogress = ({ loaded, total }) => (progress.value = loaded / total);
  request.upload.onload = () => progress.removeAttribute("value"); // the service now reads it through
  request.onerror = () => showNoAnswer(form);
  request.onload = () => {
    if (request.status !== 201) return showRefusal(form, request.responseText);
    const next = new URL(location);
    next.searchParams.set("dataset", request.responseText);
    location.assign(next);
  };
  request.onloadend = () => {
    progress.hidden = true;
    form.querySelector('[type="file"]').value = "";
  };
  progress.hidden = false;
  form.querySelector(".errors").replaceChildren();
  request.send(file);
}

document.querySelector("[data-upload]")?.addEventListener("change", ({ currentTarget, target }) => {
  if (target.files?.length) upload(currentTarget, target.files[0]);
});
document.querySelector("[data-upload]")?.addEventListener("submit", (event) => event.preventDefault());
