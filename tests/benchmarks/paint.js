// Clicks an element, and gives the ms until the end of the last frame that changed something in
// sight: a canvas, or a caption.
async (target) => {
  const painted = new Map();
  const afterThisFrame = (node) => {
    const channel = new MessageChannel();
    channel.port1.onmessage = () => painted.set(node, performance.now());
    channel.port2.postMessage(0);
  };
  const context = CanvasRenderingContext2D.prototype;
  const { clearRect } = context;
  context.clearRect = function (...area) {
    afterThisFrame(this.canvas);
    clearRect.apply(this, area);
  };
  const captions = new MutationObserver((changes) =>
    requestAnimationFrame(() => changes.forEach((change) => afterThisFrame(change.target))));
  for (const slot of target.getRootNode().querySelectorAll("[data-slot]")) captions.observe(slot, { childList: true });

  const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
  await pause(20 + 17 * Math.random()); // Clicks fall anywhere in a frame.
  const start = performance.now();
  target.click();
  while (!painted.size || performance.now() - Math.max(...painted.values()) < 400) await pause(50);
  context.clearRect = clearRect;
  captions.disconnect();

  const inSight = (node) => node.getBoundingClientRect().top < innerHeight;
  return Math.max(...[...painted].filter(([node]) => inSight(node)).map(([, time]) => time)) - start;
}
