// Times the next mouse press, to the end of the frame that paints the last change to a plot in `output`.
output => {
  const PLOT = ".bqplot svg, .jp-RenderedImage";
  let pressed, painted;
  const inPlot = node => (node.closest ? node : node.parentElement)?.closest(PLOT);
  // A new ResizeObserver reports just before the next paint. requestAnimationFrame would wait one frame
  // too many for a change that is itself made during a frame, as d3 makes them.
  const endOfFrame = () => new Promise(done => {
    const beforePaint = new ResizeObserver(() => {
      beforePaint.disconnect();
      setTimeout(() => done(performance.now()));
    });
    beforePaint.observe(output);
  });
  const observer = new MutationObserver(records => {
    const added = records.flatMap(record => [...record.addedNodes]);
    if (records.some(record => inPlot(record.target)) || added.some(node => node.querySelector?.(PLOT))) {
      // A picture is in the page before it has loaded, and shows only then.
      const loading = [...output.querySelectorAll("img")].map(image => image.decode());
      painted = loading.length ? Promise.allSettled(loading).then(endOfFrame) : endOfFrame();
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
