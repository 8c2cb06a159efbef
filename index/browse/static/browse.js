// Pan and zoom for graphs, the filter, suggestions, and "/" for search. Every page works without this.

const SMALLEST_READABLE = 0.62;
const STEP = 1.25;

function enhance(figure) {
  const canvas = figure.querySelector(".canvas");
  const svg = canvas?.querySelector("svg");
  if (!svg) return;
  const natural = svg.getBoundingClientRect();
  const fitted = () => Math.min(1, (canvas.clientWidth - 8) / natural.width);
  let scale = 1;

  function zoom(next, x = canvas.clientWidth / 2, y = canvas.clientHeight / 2) {
    next = Math.min(Math.max(next, 0.05), 4);
    const left = ((canvas.scrollLeft + x) * next) / scale - x;
    const top = ((canvas.scrollTop + y) * next) / scale - y;
    scale = next;
    svg.setAttribute("width", natural.width * scale);
    svg.setAttribute("height", natural.height * scale);
    canvas.scrollTo(left, top);
  }

  const actions = {
    in: () => zoom(scale * STEP),
    out: () => zoom(scale / STEP),
    fit: () => zoom(Math.min(fitted(), (canvas.clientHeight - 8) / natural.height)),
  };
  figure.querySelector(".zoom").hidden = false;
  for (const button of figure.querySelectorAll("[data-zoom]")) {
    button.addEventListener("click", actions[button.dataset.zoom]);
  }
  canvas.addEventListener("keydown", (event) => {
    const action = { "+": "in", "=": "in", "-": "out", 0: "fit" }[event.key];
    if (action && !event.ctrlKey && !event.metaKey) actions[action]();
  });
  canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;  // a plain wheel scrolls
    event.preventDefault();
    const box = canvas.getBoundingClientRect();
    zoom(scale * Math.exp(-event.deltaY / 400), event.clientX - box.left, event.clientY - box.top);
  }, { passive: false });
  canvas.addEventListener("pointerdown", (event) => {
    if (event.pointerType === "mouse" && event.button === 0 && !event.target.closest("a")) {
      canvas.setPointerCapture(event.pointerId);
    }
  });
  canvas.addEventListener("pointermove", (event) => {
    if (event.pointerType === "mouse" && canvas.hasPointerCapture(event.pointerId)) {
      canvas.scrollBy(-event.movementX, -event.movementY);
    }
  });

  canvas.addEventListener("focusin", (event) => {
    if (event.target.matches("a:focus-visible")) event.target.scrollIntoView({ block: "nearest", inline: "center" });
  });

  zoom(Math.max(fitted(), SMALLEST_READABLE));
  const view = canvas.getBoundingClientRect();
  const subject = (svg.querySelector("[id$=-opened]") ?? svg.querySelector(".subject") ?? svg).getBoundingClientRect();
  canvas.scrollBy(
    subject.x + subject.width / 2 - view.x - view.width / 2,
    subject.y + subject.height / 2 - view.y - view.height / 2,
  );
}

document.querySelectorAll(".figure").forEach(enhance);

document.addEventListener("keydown", (event) => {
  const search = document.querySelector("input[type=search]");
  if (event.key === "/" && search && !event.target.closest("input")) {
    event.preventDefault();
    search.select();
  }
});

const filter = document.querySelector("#filter");
if (filter) {
  filter.parentElement.hidden = false;
  const lines = [...document.querySelectorAll(".part .members > li, section:not(#history) .list tbody tr")];
  const isCut = document.querySelector("section > .more");
  function apply() {
    const words = filter.value.toLowerCase().split(/\s+/);
    for (const line of lines) {
      const text = line.textContent.toLowerCase();
      line.hidden = !words.every((word) => text.includes(word));
    }
    for (const part of document.querySelectorAll(".part")) {
      part.hidden = !part.querySelector(".members > li:not([hidden])");
    }
    const shown = lines.filter((line) => !line.hidden).length;
    const rest = isCut ? ". To filter all of a long list, first show all of it." : "";
    filter.nextElementSibling.textContent = filter.value ? `${shown} of ${lines.length}${rest}` : "";
  }
  filter.addEventListener("input", apply);
  // After Back, the browser puts the text back, but sends no event for it.
  addEventListener("pageshow", () => setTimeout(apply));
}

const form = document.querySelector("[data-suggest]");
let pause;
form?.q.addEventListener("input", () => {
  clearTimeout(pause);
  pause = setTimeout(async () => {
    const typed = form.q.value;
    const answer = await fetch(`${form.dataset.suggest}?${new URLSearchParams({ q: typed })}`);
    const names = answer.ok ? await answer.json() : [];
    if (typed === form.q.value) form.q.list.replaceChildren(...names.map((name) => new Option(name)));
  }, 120);
});
