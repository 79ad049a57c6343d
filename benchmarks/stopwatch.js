// Times the next mouse press, up to the frame after the last change to a plot in `output`.
output => {
  const PLOT = ".bqplot svg, .jp-RenderedImage";
  let pressed, painted;
  const inPlot = node => (node.closest ? node : node.parentElement)?.closest(PLOT);
  const observer = new MutationObserver(records => {
    const added = records.flatMap(record => [...record.addedNodes]);
    if (records.some(record => inPlot(record.target)) || added.some(node => node.querySelector?.(PLOT))) {
      // A picture is in the page before it has loaded, and shows only then.
      const loaded = Promise.allSettled([...output.querySelectorAll("img")].map(image => image.decode()));
      painted = loaded.then(harness.frame).then(() => performance.now());
    }
  });
  addEventListener("mousedown", event => {
    pressed = event.timeStamp;
    observer.observe(output, {subtree: true, childList: true, characterData: true, attributes: true});
  }, {once: true, capture: true});

  // The milliseconds, or null if no plot changed.
  window.readStopwatch = async () => {
    await harness.settle();
    observer.disconnect();
    return painted ? (await painted) - pressed : null;
  };
}
