// Pan and zoom for graphs, the filter, suggestions, and "/" for search. Every page works without this.

const SMALLEST_READABLE = 0.62;
const STEP = 1.25;

function around(elements) {
  const boxes = elements.map((element) => element.getBoundingClientRect());
  const [x, y] = ["left", "top"].map((side) => Math.min(...boxes.map((box) => box[side])));
  const [right, bottom] = ["right", "bottom"].map((side) => Math.max(...boxes.map((box) => box[side])));
  return { x, y, width: right - x, height: bottom - y };
}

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
  // What a click has just opened must all be in view, even if that makes it small.
  const opened = [...svg.querySelectorAll("[id$=-opened]")];
  const subjects = opened.length ? opened : [svg.querySelector(".subject") ?? svg];
  if (opened.length) {
    const { width, height } = around(opened);
    zoom(scale * Math.min(1, (canvas.clientWidth - 24) / width, (canvas.clientHeight - 24) / height));
  }
  const [view, subject] = [canvas.getBoundingClientRect(), around(subjects)];
  canvas.scrollBy(
    subject.x + subject.width / 2 - view.x - canvas.clientWidth / 2,
    subject.y + subject.height / 2 - view.y - canvas.clientHeight / 2,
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
  // A long list is sent in part, so the first use of the filter fetches the rest.
  async function complete(link) {
    const section = link.closest("section");
    const page = new DOMParser().parseFromString(await (await fetch(link.href)).text(), "text/html");
    section.querySelector("table").replaceWith(page.getElementById(section.id).querySelector("table"));
    link.parentElement.remove();
  }
  const cut = () => [...document.querySelectorAll("section > .more > a")];
  let completed;
  async function apply() {
    if (filter.value && cut().length) {
      filter.nextElementSibling.textContent = "Loading every row…";
      await (completed ??= Promise.allSettled(cut().map(complete)));
    }
    const lines = [...document.querySelectorAll(".part .members > li, section:not(#history) .list tbody tr")];
    const words = filter.value.toLowerCase().split(/\s+/);
    for (const line of lines) {
      const text = line.textContent.toLowerCase();
      line.hidden = !words.every((word) => text.includes(word));
    }
    for (const part of document.querySelectorAll(".part")) {
      part.hidden = !part.querySelector(".members > li:not([hidden])");
    }
    const shown = lines.filter((line) => !line.hidden).length;
    const rest = cut().length ? ", but some rows could not be loaded" : "";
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
