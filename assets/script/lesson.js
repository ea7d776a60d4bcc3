// The page: it turns the learner's changes into requests, and shows the replies.
// `ask(request)` gives a promise of a reply. Live, Python answers; exported, the player does.

/** @import { Answer, Ask, Asked, Boot, How, Reply, Request, Values } from "./types.js" */
import { AddressBar, addressOf, readQuery, splitQuery } from "./address.js";
import { Alerts } from "./alerts.js";
import { putFirst } from "./bokeh.js";
import { Choices, pick } from "./choices.js";
import { find, findAll, isFramed, within } from "./dom.js";
import { offerButton, watchPresses } from "./field.js";
import { Navigation } from "./navigation.js";
import { Requests } from "./requests.js";
import { View } from "./view.js";

/**
 * Each file in features/ adds a function here, which is called before the first request.
 * @type {((lesson: Lesson) => void)[]}
 */
export const features = [];

export class Lesson {
  /** @type {Record<string, View>} */
  views = {};
  /** @type {View | null} */
  open = null;
  /** @type {((view: View, answer: Answer, asked: Asked) => void)[]} */
  onShown = [];
  /** @type {Record<string, (button: HTMLButtonElement) => unknown>} By a button's `data-action`. */
  actions = {};
  /** @type {string[]} Said with the next frame. */
  problems = [];
  frozen = false;
  edition = 0;

  /** @param {HTMLElement} host @param {Boot} boot @param {Ask} ask */
  constructor(host, boot, ask) {
    this.boot = boot;
    this.ask = ask;
    host.innerHTML = boot.html;
    this.root = find(host, ".lesson");
    this.alerts = new Alerts(this.root);
    this.navigation = new Navigation(this);
    this.requests = new Requests(
      this.root,
      (asked) => this.#send(asked),
      (reply, asked) => this.#receive(reply, asked),
      () => this.#abandon(),
    );

    const { view, page, settings, changes } = splitQuery(boot.query);
    /** The address's parameters that are not settings. Features read and change them. */
    this.page = page;
    this.embed = ["1", "true"].includes(this.pageChoice("embed", ["1", "0", "true", "false"]) ?? "");
    this.root.classList.toggle("embed", this.embed);
    this.root.classList.toggle("inside", !boot.wholePage);
    // On a course page, the address is the teacher's.
    const teachers = this.embed || isFramed ? (boot.wholePage && history.state?.start) || settings : {};
    this.choices = new Choices({ ...boot.start, ...teachers }, settings);
    this.address = boot.wholePage ? new AddressBar(teachers) : null;

    const known = this.#allowed("view", view, Object.keys(this.navigation.titles));
    /** @type {Asked} The first request. A feature may put another in its place. */
    this.opening = { view: known ?? boot.first, changes, opening: true, reply: boot.reply };
    this.#listen();
    for (const feature of features) feature(this);
    this.requests.add(this.opening);
  }

  /** One of the page's parameters. A value that is not allowed gets a notice. @param {string} name @param {string[]} allowed */
  pageChoice(name, allowed) {
    const value = this.#allowed(name, this.page[name], allowed);
    this.page[name] = value ?? "";
    return value;
  }

  /** @param {string} name @param {string | undefined} given @param {string[]} allowed */
  #allowed(name, given, allowed) {
    const value = given?.trim().toLowerCase();
    if (!value || allowed.includes(value)) return value || undefined;
    const label = name[0].toUpperCase() + name.slice(1);
    this.problems.push(`${label} cannot be “${given?.slice(0, 40)}”. Use one of: ${allowed.join(", ")}.`);
  }

  #listen() {
    watchPresses(this.root);
    this.actions.cancel = () => this.requests.cancel();
    this.root.addEventListener("click", (event) => {
      const button = /** @type {HTMLButtonElement | null} */ (within(event, "button"));
      if (button?.dataset.set) this.change(readQuery(button.dataset.set), { linked: true });
      else if (button?.dataset.action) this.actions[button.dataset.action]?.(button);
    });
    if (!this.address) return;
    addEventListener("popstate", () => {
      const { view = this.opening.view, page, changes } = splitQuery(readQuery(location.search));
      this.page = page;
      this.request(view, changes, { travelled: true, linked: true, returning: true });
    });
  }

  /** @param {string} view @param {Values} changes @param {How} how */
  request(view, changes, how = {}) {
    if (this.frozen) return;
    this.requests.add({ ...how, view, changes: this.views[view]?.withCleared(changes) ?? changes });
  }

  /** Changes the open view. @param {Values} changes @param {How} how */
  change(changes, how = {}) {
    if (this.open) this.request(this.open.name, changes, how);
  }

  /**
   * A link that names a view opens that state afresh. One that does not changes the current state.
   * @param {string} href Such as `?view=gating&d=576#width`.
   * @param {How} how
   */
  follow(href, how = {}) {
    const [search, anchor] = href.split("#");
    const { view, changes } = splitQuery(readQuery(search));
    const reveal = anchor ? `[data-anchor="${CSS.escape(anchor)}"]` : ".stage";
    if (view) this.request(view, changes, { linked: true, fresh: "link", reveal, ...how });
    else this.change(changes, { linked: true, reveal, ...how });
  }

  /**
   * The address of the open view as it stands.
   * @param {Record<string, string | undefined>} others Parameters to add, or to leave out if empty.
   */
  url(others = {}) {
    const shown = pick(this.open?.shown ?? {}, (name) => !this.open?.implied.includes(name));
    return addressOf({ view: this.open?.name, ...shown, ...this.page, ...others });
  }

  /** Writes the state of all views to the address bar. @param {"push" | "replace"} how */
  keepUrl(how = "replace") {
    if (this.open)
      this.address?.[how](this.url(this.choices.elsewhere(this.open.name, this.open.shown ?? {})));
  }

  /** Controls that still moved over frozen plots would fake the collapse. @param {boolean} frozen */
  freeze(frozen) {
    this.frozen = frozen;
    this.root.classList.toggle("frozen", frozen);
    for (const each of findAll(this.root, ".inputs, [data-action=download]"))
      each.toggleAttribute("disabled", frozen);
    if (frozen) this.open?.restoreControls();
  }

  /** A frame that Python sends unasked. It passes the line, which a busy kernel holds up. @param {Reply} reply */
  push(reply) {
    this.root.classList.remove("late");
    if (reply.waiting) this.request(this.opening.view, {});
    else this.#receive(reply, { view: this.opening.view, changes: {} });
  }

  /** @param {Asked} asked */
  async #send(asked) {
    const { view, changes } = asked;
    /** @type {Request} */
    const request = { view, changes, shown: this.views[view]?.shown ?? null, edition: this.edition };
    const reply = await this.ask({ ...request, values: this.choices.before(asked) });
    // A link that does not fit the learner's own sentence gets the lesson's.
    const unfit = asked.fresh === "link" && Object.values(reply.errors ?? {}).some(({ offer }) => !offer);
    return unfit ? this.ask({ ...request, values: {}, edition: reply.edition }) : reply;
  }

  #abandon() {
    this.ask({ cancel: true });
    this.alerts.progress("view");
    this.open?.restoreControls();
    if (!this.open) this.#ready();
  }

  /** @param {Reply} reply @param {Asked} asked */
  async #receive(reply, asked) {
    this.alerts.progress("view", reply);
    if (reply.waiting && !reply.view) return;
    if (reply.problem) {
      this.alerts.notice([reply.problem]);
      this.open?.restoreControls();
    } else if ((reply.edition ?? this.edition) >= this.edition) {
      this.edition = reply.edition ?? this.edition;
      await this.#show(/** @type {Answer} */ (reply), asked);
    }
    this.#ready();
  }

  #ready() {
    if (this.boot.wholePage) document.getElementById("connecting")?.remove();
    this.root.dataset.open = this.open?.name ?? "";
  }

  /** @param {Answer} answer @param {Asked} asked */
  async #show(answer, asked) {
    const from = this.open;
    const view = this.#viewFor(answer);
    const moved = view.name !== from?.name;
    this.choices.keep(answer, asked, view.specs);
    this.open = Object.assign(view, { shown: answer.values, implied: answer.implied ?? [] });
    if (moved) {
      if (from) from.scroll = scrollY;
      for (const each of Object.values(this.views)) each.section.hidden = each !== view;
    }
    view.showControls(answer, answer.adopt ? { fresh: "link" } : asked, this.requests.pending(view.name));
    view.showFrame(answer.parts);
    this.#showErrors(view, answer, asked, moved);
    if (moved) this.navigation.moved(from, view, asked);
    await this.drawPlots();
    if (asked.reveal) this.navigation.reveal(view, asked.reveal);
    if (!asked.opening) this.keepUrl(moved && !asked.travelled ? "push" : "replace");
    for (const listener of this.onShown) listener(view, answer, asked);
  }

  /** Draws the open view's plots, if they are new or the theme is. */
  async drawPlots() {
    const plots = this.open?.plots;
    await plots?.build(this.root.dataset.theme ?? "light");
    if (plots?.document && this.boot.wholePage) putFirst(plots.document);
  }

  /** A widget that is given another network gets another shell. @param {Answer} answer */
  #viewFor({ view: name, shell }) {
    const old = this.views[name];
    if (!shell || shell.html === old?.shell.html) return old;
    old?.plots.remove();
    old?.section.remove();
    const view = new View(
      name,
      shell,
      (changes, how) => this.request(name, changes, how),
      (holder) => this.navigation.adoptLinks(holder),
    );
    find(view.section, ".inputs").toggleAttribute("disabled", this.frozen);
    find(this.root, "[data-views]").append(view.section);
    this.views[name] = view;
    return view;
  }

  /**
   * A message goes under its field. It goes to the top when there is no field, or none in sight.
   * @param {View} view @param {Answer} answer @param {Asked} asked @param {boolean} moved
   */
  #showErrors(view, { errors }, { changes }, moved) {
    /** @type {(string | Node)[][]} */
    const lines = this.problems.splice(0).map((text) => [text]);
    for (const [name, error] of Object.entries(errors)) {
      const control = view.controls[name];
      const text = changes[name] ?? error.earlier ?? undefined;
      const accept = (/** @type {Values} */ agreed) =>
        this.request(view.name, { ...changes, ...agreed, [name]: text ?? "" });
      control?.showError?.(error, text, accept);
      if (!control?.showError || (moved && !error.offer)) {
        lines.push([error.message, ...(error.offer ? [" ", offerButton(error.offer, accept)] : [])]);
      }
    }
    if (lines.length && moved) lines.push(["The default is shown instead."]);
    this.alerts.notice(...lines);
  }
}
