// What ipywidgets leaves out for keyboards and screen readers. Runs when a view's style sheet loads.
const root = this.closest(".vw-widget, .vw-stack");
const mend = () => {
  const each = (selector, change) => root.querySelectorAll(selector).forEach(change);
  each(".widget-radio-box:not([role])", box => {
    const name = `vw-${Math.random()}`;
    const label = box.parentElement.querySelector(".widget-label").textContent.trim();
    box.role = "radiogroup";
    box.ariaLabel = label || "Options";
    box.querySelectorAll("input").forEach(input => (input.name = name));
  });
  each(".vw-slider", slider => {
    const handle = slider.querySelector(".noUi-handle");
    if (handle) handle.ariaLabel ??= slider.querySelector("label").textContent;
  });
  each(".vw-feedback, .vw-sentence", words => (words.ariaLive ??= "polite"));
  each(".bqplot.figure:not([role])", figure => {
    figure.role = "img";
    figure.ariaLabel = "Plot. The text beside it says what it shows.";
  });
};
if (root) {
  // Or JupyterLab takes the arrow keys, and moves to another cell.
  root.addEventListener("keydown", event => event.key.startsWith("Arrow") && event.stopPropagation());
  // Enter sends a typed answer, and only then presses Check.
  root.addEventListener("keydown", ({key, target}) => {
    if (key !== "Enter" || !target.matches(".vw-options input[type=text]")) return;
    target.dispatchEvent(new Event("change", {bubbles: true}));
    setTimeout(() => target.closest(".vw-question").querySelector(".vw-primary").click());
  }, {capture: true});
  // ipywidgets holds a choice back while the one before it is on its way, so Check waits for it.
  let settledAt = 0;
  root.addEventListener("click", event => {
    const wait = settledAt - performance.now();
    if (event.target.type === "radio") settledAt = performance.now() + 500;
    else if (wait > 0 && event.target.matches(".vw-primary")) {
      event.stopPropagation();
      setTimeout(() => event.target.click(), wait + 1);
    }
  }, {capture: true});
  let timer;
  new MutationObserver(() => {
    clearTimeout(timer);
    timer = setTimeout(mend, 150);
  }).observe(root, {childList: true, subtree: true});
  mend();
}
