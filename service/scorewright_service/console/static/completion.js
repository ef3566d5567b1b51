// Completes keywords and the names of inputs and terms while a rule is typed.

const MOST = 12; // About two lines of choices.
const TOKEN = /"(?:[^"\\]|\\.)*"?|[^\s()"<>=!]+|[<>=!]+|[()]/g;
const HEDGES = ["NOT", "VERY", "SOMEWHAT"];

function expected(tokens, { inputs, outputs }) {
  const conclusionsOf = new Map(outputs);
  const upper = tokens.map((token) => token.toUpperCase());
  const last = upper.at(-1);
  if (!last) return ["IF", "ALWAYS"];
  if (last === "THEN") return [...conclusionsOf.keys(), "DECLINE", "REFER"];
  if (last === "ALWAYS") return [...conclusionsOf.keys()];
  if (last === "DECLINE" || last === "REFER") return ["BECAUSE"];
  if (upper.includes("THEN") || upper[0] === "ALWAYS") {
    if (last === "IS") return conclusionsOf.get(tokens.at(-2)) ?? [];
    return conclusionsOf.has(tokens.at(-1)) ? ["IS"] : upper.at(-2) === "IS" ? ["WITH"] : [];
  }
  const termsOf = new Map(inputs);
  const verb = upper.findLastIndex((token) => !HEDGES.includes(token));
  const terms = termsOf.get(tokens[verb - 1]) ?? [];
  if (upper[verb] === "IS") return [...terms, "MISSING", ...HEDGES];
  if (last === "=" || last === "!=") return terms;
  if (["IF", "AND", "OR", "NOT", "("].includes(last)) return [...termsOf.keys(), "NOT"];
  if (/^[<>]/.test(last)) return [];
  const isSubject = ["IF", "AND", "OR", "(", "NOT"].includes(upper.at(-2)) && upper.at(-3) !== "IS";
  return isSubject ? ["IS"] : ["AND", "OR", "THEN"];
}

function wordsBeforeCaret(field) {
  const text = field.value.slice(0, field.selectionStart);
  const tokens = text.match(TOKEN) ?? [];
  const isOpen = text.endsWith(tokens.at(-1)) && !/^[()<>=!]/.test(tokens.at(-1));
  return { partial: isOpen ? tokens.pop() : "", tokens };
}

function offer(field) {
  const { tokens, partial } = wordsBeforeCaret(field);
  const words = JSON.parse(field.closest("[data-words]").dataset.words);
  const place = (word) => word.toLowerCase().indexOf(partial.toLowerCase());
  const choices = expected(tokens, words).filter((word) => word !== partial && place(word) >= 0);
  choices.sort((a, b) => Math.sign(place(a)) - Math.sign(place(b)));
  show(field, choices.slice(0, MOST));
}

function show(field, choices) {
  const list = field.nextElementSibling;
  const options = choices.map((textContent, index) =>
    Object.assign(document.createElement("li"), { textContent, role: "option", id: `choice-${index}` }),
  );
  list.replaceChildren(...options);
  list.hidden = !options.length;
  select(field, null); // Enter must never replace what was typed with a guess.
}

function select(field, chosen) {
  for (const option of field.nextElementSibling.children) option.ariaSelected = option === chosen;
  field.ariaActiveDescendantElement = chosen ?? null;
}

function accept(field, word) {
  const caret = field.selectionStart;
  const [rest] = field.value.slice(caret).match(/^[^\s()]* ?/);
  const start = caret - wordsBeforeCaret(field).partial.length;
  field.setRangeText(`${word} `, start, caret + (start < caret ? rest.length : 0), "end");
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

function onKey(event) {
  const field = event.target;
  const options = [...field.nextElementSibling.children];
  const index = options.findIndex((option) => option.ariaSelected === "true");
  const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) field.form.requestSubmit();
  else if (event.key === "Enter") index < 0 ? show(field, []) : accept(field, options[index].textContent);
  else if (move && options.length) select(field, options.at((Math.max(index, move < 0 ? 0 : -1) + move) % options.length));
  else if (event.key === "Escape") show(field, []);
  else return;
  event.preventDefault();
}

const inEditor = (listener) => (event) => event.target.matches(".completing textarea") && listener(event);

document.addEventListener("input", inEditor(({ target }) => offer(target)));
document.addEventListener("keydown", inEditor(onKey));
// The choices are for the word at the caret, so they go when the caret moves elsewhere.
document.addEventListener("click", inEditor(({ target }) => show(target, [])));
document.addEventListener(
  "keyup",
  inEditor(({ key, target }) => /^(Arrow(Left|Right)|Home|End)$/.test(key) && show(target, [])),
);
document.addEventListener("mousedown", (event) => {
  if (!event.target.matches(".completing li")) return;
  event.preventDefault(); // keeps the caret in the field
  const field = event.target.parentElement.previousElementSibling;
  field.focus();
  accept(field, event.target.textContent);
});
