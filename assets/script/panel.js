// One open view: its controls, captions, plots and tables, and the frame that they show.

class ViewPanel {
  constructor(name, shell, lesson) {
    this.name = name;
    this.lesson = lesson;
    this.specs = shell.settings;
    this.height = shell.height;
    this.section = element("template", { innerHTML: shell.html }).content.firstElementChild;
    this.shown = null; // the settings that the frame on screen was made for
    this.pieces = new Map(); // slot -> JSON, to see what changed
    this.sources = new Map(); // source -> columns
    this.options = {};
    this.plots = new Plots(this.section, shell.plots, (source) => ({ ...this.sources.get(source) }));

    this.controls = {};
    for (const box of this.all("[data-setting]")) {
      const setting = box.dataset.setting;
      this.controls[setting] = makeControl(box, `${name}-${setting}`, this.specs[setting], (value) => {
        const cleared = this.specs[setting].clears.map((other) => [other, ""]);
        lesson.request(name, { ...Object.fromEntries(cleared), [setting]: value });
      });
    }
    this.pauses = this.all("[data-transport]").map((box) =>
      transport(box, this.controls[box.dataset.transport], () => !lesson.asking));
    for (const details of this.all("details")) details.addEventListener("toggle", () => this.drawTables());
  }

  all(selector) {
    return [...this.section.querySelectorAll(selector)];
  }

  // `newer` holds changes made since this reply was asked for. Their controls are left alone.
  showControls(values, options, asked, newer) {
    for (const [name, control] of Object.entries(this.controls)) {
      if (name in options && JSON.stringify(options[name]) !== this.options[name]) {
        this.options[name] = JSON.stringify(options[name]);
        control.setOptions(options[name]);
      } else if (name in newer) continue;
      const replaced = values[this.specs[name].replacedBy];
      control.show(replaced ? null : values[name], { asked: name in asked.changes, fresh: asked.fresh });
    }
  }

  showFrame(parts) {
    const changed = new Set();
    for (const [slot, piece] of parts.flatMap(Object.entries)) {
      const json = JSON.stringify(piece);
      if (this.pieces.get(slot) === json) continue;
      this.pieces.set(slot, json);
      const [kind, name, column] = slot.split(" ");
      if (kind === "html") this.showHtml(name, piece);
      else if (kind === "css") this.section.style.setProperty(`--${name}`, piece);
      else if (kind === "props") this.plots.props.set(name, piece);
      else this.sources.set(name, { ...this.sources.get(name), [column]: piece });
      if (kind === "data" || kind === "props") changed.add(name);
    }
    this.plots.update(changed);
    this.drawTables();
    for (const counter of this.all("[data-count]")) counter.textContent = this.all(counter.dataset.count).length;
  }

  showHtml(name, html) {
    for (const slot of this.all(`[data-slot="${name}"]`)) {
      // A link that replaces itself must not drop the keyboard back to the top of the page.
      const hadFocus = slot.contains(slot.getRootNode().activeElement);
      slot.innerHTML = html;
      this.lesson.adoptLinks(slot);
      if (hadFocus) Object.assign(slot, { tabIndex: -1 }).focus({ preventScroll: true });
    }
  }

  // A phone may not hold the whole stage. Then its verdict matters most.
  reveal(selector) {
    for (const target of this.all(`${selector}, ${selector} .verdict`)) target.scrollIntoView({ block: "nearest" });
  }

  drawTables() {
    for (const box of this.all("details[open] [data-table]")) drawTable(box, this.sources.get(box.dataset.table));
  }
}
