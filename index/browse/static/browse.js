// Pan and zoom for graphs, and "/" for search. Every page works without this.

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

  zoom(Math.max(fitted(), SMALLEST_READABLE));
  const view = canvas.getBoundingClientRect();
  const subject = (svg.querySelector(".subject") ?? svg).getBoundingClientRect();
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
