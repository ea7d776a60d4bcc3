// The live back end: requests go to Python through the Panel component.

const PATIENCE = 8000; // ms without an answer. A dropped network closes no socket.

export function render({ model, el, view }) {
  const waiting = new Map();
  const prefix = Math.random().toString(36).slice(2); // A notebook can show one widget twice.
  let count = 0;
  let closed = false;
  let lesson;

  const opened = (reply) => reply && { ...reply, parts: reply.parts?.map((part) => JSON.parse(part)) };
  const ask = (request) => new Promise((resolve) => {
    const id = `${prefix}-${count++}`;
    waiting.set(id, { resolve, timer: setTimeout(() => lesson.setLost(true), PATIENCE) });
    model.send_msg({ ...request, id });
  });
  model.on("msg:custom", (text) => {
    const reply = JSON.parse(text);
    const request = waiting.get(reply.id);
    if (!request) return;
    waiting.delete(reply.id);
    clearTimeout(request.timer);
    if (!closed && lesson.root.classList.contains("lost")) lesson.setLost(false);
    request.resolve(opened(reply));
  });
  view.model.document.on_event("connection_lost", () => {
    closed = true;
    lesson.setLost(true);
  });

  const boot = JSON.parse(model.boot);
  const start = () => {
    if (!el.isConnected) return setTimeout(start, 20); // The plots read their colours from the page.
    lesson = new Lesson(el, { ...boot, reply: opened(boot.reply) }, ask);
  };
  start();
}
