// The page: which view is open, the state and its URL, and the requests that change it.
// `ask(request)` gives a promise of a reply. Live, Python answers; exported, the player does.

const POLL_INTERVAL = 80; // ms between questions about slow work
const LATE = 400; // ms until the frame on screen fades
const KEPT_BY_LINKS = ["sentence", "seed"]; // A link to another view resets all settings but these.

class Lesson {
  constructor(host, boot, ask) {
    Object.assign(this, { boot, ask });
    host.innerHTML = boot.html;
    this.root = host.querySelector(".lesson");
    this.titles = Object.fromEntries([...host.querySelectorAll("nav a")].map((a) => [a.dataset.view, a.text]));
    this.panels = {};
    this.values = { ...boot.start }; // the last good state, of all views
    this.wanted = null; // the newest request that has not been sent
    this.asking = false;

    const { view, embed, theme, ...settings } = boot.query;
    this.unread = settings; // URL parameters that no open view has claimed
    this.problems = [];
    const pick = (name, given = "", allowed) => {
      const value = given.trim().toLowerCase();
      if (allowed.includes(value)) return value;
      if (value) this.problems.push(`${name} cannot be “${given.slice(0, 40)}”. Use one of: ${allowed.join(", ")}.`);
    };
    this.embed = ["1", "true"].includes(pick("Embed", embed, ["1", "0", "true", "false"]));
    this.theme = pick("Theme", theme, ["light", "dark"]);
    this.root.classList.toggle("embed", this.embed);
    this.root.classList.toggle("inside", !boot.wholePage);

    const dark = matchMedia("(prefers-color-scheme: dark)");
    this.applyTheme(dark);
    dark.addEventListener("change", () => this.applyTheme(dark));
    this.root.addEventListener("click", (event) => this.onClick(event));
    this.adoptLinks(this.root);
    this.request(pick("View", view, Object.keys(this.titles)) ?? boot.first, {}, { opening: true });
  }

  find(selector) {
    return this.root.querySelector(selector);
  }

  applyTheme(dark) {
    const theme = this.theme ?? (dark.matches ? "dark" : "light");
    if (theme === this.root.dataset.theme) return;
    this.root.dataset.theme = theme;
    if (this.boot.wholePage) {
      document.documentElement.style.colorScheme = theme;
      document.documentElement.style.background = getComputedStyle(this.root).backgroundColor;
    }
    for (const panel of Object.values(this.panels)) panel.plots.build().then(() => this.putPlotsFirst());
  }

  putPlotsFirst() {
    if (this.boot.wholePage) this.open.plots.bringForward();
  }

  // One request is under way at a time. Changes made meanwhile merge into the next, so a fast
  // drag queues no frames and ends on the last value.
  request(view, changes, how = {}) {
    const earlier = this.wanted?.view === view && !how.fresh ? this.wanted : {};
    this.wanted = { ...earlier, ...how, view, changes: { ...earlier.changes, ...changes } };
    if (!this.asking) this.pump();
  }

  async pump() {
    this.asking = true;
    this.root.classList.add("asking");
    const fading = setTimeout(() => this.root.classList.add("late"), LATE);
    try {
      while (this.wanted) {
        const asked = this.wanted;
        this.wanted = null;
        const reply = await this.replyTo(asked);
        this.showWaiting(reply);
        if (reply.waiting) {
          await new Promise((resume) => setTimeout(resume, POLL_INTERVAL));
          const newer = this.wanted;
          this.wanted = asked;
          if (newer) this.request(newer.view, newer.changes, newer);
        } else if (reply.problem) this.showProblem(reply.problem, asked);
        else await this.show(reply, asked);
      }
    } finally {
      this.asking = false;
      clearTimeout(fading);
      this.root.classList.remove("asking", "late");
    }
  }

  async replyTo(asked) {
    const panel = this.panels[asked.view];
    const prepared = this.boot.reply;
    this.boot.reply = null;
    const values = { ...this.values };
    if (asked.fresh) {
      for (const name of Object.keys(panel?.specs ?? values)) {
        if (!asked.keep?.includes(name)) delete values[name];
        if (!asked.keep && name in this.boot.start) values[name] = this.boot.start[name];
      }
    }
    const unread = Object.entries(panel ? {} : this.unread).filter(([name]) => !asked.fresh || asked.keep?.includes(name));
    const changes = { ...Object.fromEntries(unread), ...asked.changes };
    return prepared ?? this.ask({ view: asked.view, changes, values, shown: panel?.shown ?? null });
  }

  async show(reply, asked) {
    const isNew = !this.panels[reply.view];
    const panel = (this.panels[reply.view] ??= new ViewPanel(reply.view, reply.shell, this));
    const given = { ...(isNew ? this.unread : {}), ...asked.changes };
    for (const name of Object.keys(panel.specs)) delete this.unread[name];
    Object.assign(this.values, reply.values);
    panel.shown = reply.values;

    if (isNew) {
      this.find("[data-views]").append(panel.section);
      this.adoptLinks(panel.section);
    }
    const moved = panel !== this.open;
    if (moved) this.switchTo(panel, asked);
    const newer = this.wanted?.view === panel.name ? this.wanted.changes : {};
    const accepted = Object.entries(asked.changes).filter(([name]) => !reply.errors[name]);
    panel.showControls(reply.values, reply.options, { ...asked, changes: Object.fromEntries(accepted) }, newer);
    panel.showFrame(reply.parts);
    this.showErrors(panel, reply.errors, given, moved);
    if (isNew) await panel.plots.build();
    if (moved) this.putPlotsFirst();
    if (asked.reveal) panel.reveal(asked.reveal);
    if (!asked.opening) requestAnimationFrame(() => setTimeout(() => this.keepUrl())); // after the paint
    this.showLinks();
    this.ready();
  }

  ready() {
    if (this.boot.wholePage) document.getElementById("connecting")?.remove();
    this.root.dataset.open = this.open?.name ?? "";
  }

  switchTo(panel, asked) {
    const from = this.open;
    this.open = panel;
    for (const each of Object.values(this.panels)) each.section.hidden = each !== panel;
    for (const link of this.root.querySelectorAll("nav a")) {
      link.ariaCurrent = link.dataset.view === panel.name ? "page" : null;
    }
    const names = Object.keys(this.titles);
    const point = (link, holder, name, text) => {
      holder.hidden = !name;
      Object.assign(link, { text, href: `?view=${name}` }).dataset.view = name;
    };
    const next = names[names.indexOf(panel.name) + 1];
    point(this.find("[data-next]"), this.find("[data-next]"), next, `Next: ${this.titles[next]} →`);
    const back = asked.fresh && from?.name;
    point(this.find(".back a"), this.find(".back"), back, `← Back to ${this.titles[back]}`);
    if (this.boot.wholePage) document.title = `${this.titles[panel.name]} · ${this.find("h1").textContent}`;

    const nav = this.find("nav");
    nav.scrollLeft = this.find("[aria-current]").offsetLeft - nav.offsetLeft - nav.clientWidth / 3;
    if (!from) return; // Focus and scrolling move only after a click, never when the page opens.
    if (from.section.contains(this.root.getRootNode().activeElement) || asked.onward) {
      panel.section.querySelector("h2").focus({ preventScroll: true });
    }
    from.scroll = scrollY;
    if (this.boot.wholePage) scrollTo(0, asked.returning ? panel.scroll : 0);
  }

  // A message goes under its field. It goes to the top when there is no field, or none in sight.
  showErrors(panel, errors, given, moved) {
    const lines = this.problems.splice(0).map((text) => [text]);
    for (const [name, error] of Object.entries(errors)) {
      const control = panel.controls[name];
      const text = given[name] ?? error.earlier ?? undefined;
      const accept = (changes) => this.request(panel.name, { ...given, ...changes, [name]: text });
      control?.showError?.(error, text, accept);
      if (!control?.showError || (moved && !error.offer)) {
        lines.push([error.message, ...(error.offer ? [" ", offerButton(error.offer, accept)] : [])]);
      }
    }
    if (lines.length && moved) lines.push(["The default is shown instead."]);
    this.showNotice(lines);
  }

  showNotice(lines) {
    const notice = this.find("[data-notice]");
    notice.hidden = lines.length === 0;
    notice.firstElementChild.replaceChildren(...lines.map((line) => element("p", {}, ...line)));
  }

  showProblem(problem, asked) {
    this.showNotice([[problem]]);
    this.open?.showControls(this.open.shown, {}, { changes: {} }, {});
    if (asked.opening) this.ready();
  }

  showWaiting({ waiting, share }) {
    const status = this.find("[data-waiting]");
    status.hidden = !waiting;
    if (!waiting) return;
    if (status.firstElementChild.textContent !== `${waiting}…`) status.firstElementChild.textContent = `${waiting}…`;
    if (share === null) status.lastElementChild.removeAttribute("value");
    else status.lastElementChild.value = share;
  }

  // Controls that still moved over frozen plots would fake the collapse.
  setLost(lost) {
    this.find("[data-lost]").hidden = !lost;
    this.root.classList.toggle("lost", lost);
    for (const panel of Object.values(this.panels)) panel.section.querySelector(".inputs").disabled = lost;
    for (const button of this.root.querySelectorAll("[data-action=download]")) button.disabled = lost;
    if (lost) this.open?.showControls(this.open.shown, {}, { changes: {} }, {});
  }

  url(embed = this.embed, values = { ...this.unread, ...this.values }) {
    const all = { view: this.open.name, ...values, embed: embed ? "1" : "", theme: this.theme };
    // An export cannot change these, and a link that named them would not outlive the next export.
    const typed = Object.values(this.panels).flatMap(({ specs }) => Object.keys(specs).filter((name) => specs[name].typed));
    if (!this.boot.live) for (const name of [...typed, ...KEPT_BY_LINKS]) delete all[name];
    const url = new URL(location.href);
    url.search = new URLSearchParams(Object.entries(all).filter(([, value]) => value));
    return url;
  }

  // At most a few times a second, since browsers refuse a flood of history calls.
  keepUrl() {
    if (!this.boot.wholePage) return;
    const write = () => {
      try {
        history.replaceState(history.state, "", this.url());
      } catch {
        // A sandboxed frame may not change its address. Share still gives the right link.
      }
    };
    this.urlIsStale = Boolean(this.urlTimer);
    if (this.urlTimer) return;
    write();
    this.urlTimer = setTimeout(() => {
      this.urlTimer = null;
      if (this.urlIsStale) this.keepUrl();
    }, 150);
  }

  showLinks() {
    if (!this.boot.wholePage) return;
    this.find("[data-full-size]").href = this.url(false);
    if (this.find(".share").hidden) return;
    const title = `${this.find("h1").textContent}: ${this.open.section.querySelector("h2").textContent}`;
    this.find("#share-link").value = this.url(false, this.open.shown);
    this.find("#share-snippet").value = iframeSnippet(this.url(true, this.open.shown), title, this.open.height);
    this.find("[data-local-address]").hidden = !isLocal(location);
  }

  // A link to a view that this file does not hold becomes plain text.
  adoptLinks(within) {
    for (const link of within.querySelectorAll("a[href]")) {
      const href = link.getAttribute("href");
      const view = href.startsWith("?") && new URLSearchParams(href).get("view");
      if (href.startsWith("https:")) Object.assign(link, { target: "_blank", rel: "noopener" });
      if (view && !(view in this.titles)) link.replaceWith(...(link.matches(".see") ? [] : link.childNodes));
    }
  }

  onClick(event) {
    const link = event.target.closest("a[href^='?']:not([target])");
    if (link && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
      event.preventDefault();
      if (!this.root.classList.contains("lost")) this.follow(link);
    }
    const button = event.target.closest("button");
    if (button?.dataset.action) this.act(button);
    if (button?.dataset.copy) {
      copyText(this.find(button.dataset.copy), button.closest("section").querySelector("[data-copied]"));
    }
  }

  follow(link) {
    const { view = this.open.name, ...changes } = Object.fromEntries(new URLSearchParams(link.search));
    if (link.dataset.view) {
      this.request(view, {}, { onward: !link.closest("nav"), returning: Boolean(link.closest(".back")) });
    } else if (view !== this.open.name) {
      this.request(view, changes, { fresh: true, keep: KEPT_BY_LINKS });
    } else {
      this.request(view, changes, { reveal: link.hash ? `[data-anchor="${link.hash.slice(1)}"]` : ".stage" });
    }
  }

  async act(button) {
    const { action } = button.dataset;
    const expanded = button.ariaExpanded === "false";
    if (button.ariaExpanded) button.ariaExpanded = expanded;
    if (action === "reload") location.reload();
    if (action === "dismiss") this.showNotice([]);
    if (action === "more") this.root.classList.toggle("expanded", expanded);
    if (action === "save") saveFile(button.value, this.find(button.dataset.from).textContent);
    if (action === "shuffle") this.request(this.open.name, { [button.value]: String(1 + Math.floor(Math.random() * 9999)) });
    if (action === "reset") {
      this.open.pauses.forEach((pause) => pause());
      this.request(this.open.name, {}, { fresh: true });
    }
    if (action === "share") {
      this.find(".share").hidden = !expanded;
      this.showLinks();
      if (expanded) this.find(".share").scrollIntoView({ block: "nearest" });
    }
    if (action === "download") await this.download(button.value);
  }

  async download(what) {
    if (this.downloading) return;
    this.downloading = true;
    const request = { view: this.open.name, values: { ...this.values }, download: what };
    let reply;
    do {
      if (reply) await new Promise((resume) => setTimeout(resume, POLL_INTERVAL));
      reply = await this.ask(request);
      this.showWaiting(reply);
    } while (reply.waiting);
    this.downloading = false;
    if (reply.problem) this.showNotice([[reply.problem]]);
    else saveFile(`ffn-${what === "view" ? request.view : "lesson"}.html`, reply.file);
  }
}
