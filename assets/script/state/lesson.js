// The page: it turns the learner's changes into requests, and shows the replies.
// `ask(request)` gives a promise of a reply. Live, Python answers; exported, the player does.

/** @import { Travel } from "./history.js" */
/** @import { Answer, Ask, Asked, Boot, How, Reply, Undo, Values } from "../common/types.js" */
import { Alerts } from "../common/alerts.js";
import { find, findAll, isFramed, within } from "../common/dom.js";
import { _, takeLanguage } from "../common/language.js";
import { offerButton, watchPresses } from "../controls/field.js";
import { putFirst } from "../drawing/bokeh.js";
import { View } from "../drawing/view.js";
import { Choices, pick, withCleared } from "./choices.js";
import { firstQuery, History } from "./history.js";
import { addressOf, Link, parameters, shortened } from "./link.js";
import { Navigation } from "./navigation.js";
import { Requests } from "./requests.js";
import { keepOnLeaving, lastVisit, packLine, unpackLine } from "./resuming.js";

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
  /** @type {((view: View, answer: Answer, asked: Asked, undo: Undo) => void)[]} */
  onShown = [];
  /** @type {(() => void)[]} For Back and Forward. A listener to popstate could come after the frame. */
  onTravel = [];
  /** @type {Record<string, (button: HTMLButtonElement) => unknown>} By a button's `data-action`. */
  actions = {};
  /** @type {string[]} Said with the next frame. */
  problems = [];
  frozen = false;
  edition = 0;

  /** @param {HTMLElement} host @param {Boot} boot @param {Ask} ask */
  constructor(host, boot, ask) {
    this.boot = boot;
    /** @type {Ask} */
    this.ask = (request) => ask({ ...request, language: this.root.dataset.language });
    host.innerHTML = boot.html;
    this.root = find(host, ".lesson");
    takeLanguage(this.root);
    this.alerts = new Alerts(this.root);
    this.navigation = new Navigation(this);
    this.requests = new Requests(this.root, {
      send: (asked) => this.#send(asked),
      receive: (reply, asked) => this.#receive(reply, asked),
      abandon: (replaced) => this.#abandon(replaced),
      fail: (error) => this.#fail(error),
    });

    const last = boot.wholePage ? lastVisit() : null;
    /** What the page opens on. */
    this.link = last ? Link.parse(last.query) : new Link(boot.query);
    /** The address's parameters that are not settings. Features read and change them. */
    this.page = this.link.page;
    this.embed = ["1", "true"].includes(this.pageChoice("embed", ["1", "0", "true", "false"]) ?? "");
    this.root.classList.toggle("embed", this.embed);
    this.root.classList.toggle("inside", !boot.wholePage);

    // On a course page, the first address is the teacher's.
    const first = boot.wholePage ? Link.parse(firstQuery()) : this.link;
    const teachers = this.embed || isFramed ? first.choices : {};
    const made = last?.choices ?? this.link.choices;
    this.choices = new Choices({ ...boot.start, ...teachers }, made, last?.copies);
    this.history = boot.wholePage ? new History((travel) => this.#onPopState(travel)) : null;

    const view = this.#allowed("view", this.link.view, Object.keys(this.navigation.titles)) ?? boot.first;
    /** @type {Asked} The first request. A feature may put another in its place. */
    this.opening = { view, changes: {}, opening: true };
    // After a reload the choices hold the state. Naming it would make its defaults choices too.
    if (!last) Object.assign(this.opening, { changes: this.link.settings, reply: boot.reply });
    // A frame must not scroll its course page, so only a page of its own opens at its anchor.
    const address = Link.parse(location.hash);
    if (boot.wholePage && !isFramed && address.anchor) this.opening.reveal = address.target;
    /** What was still in line when the page was reloaded. */
    this.resumed = last?.line && this.history ? unpackLine(last.line, this.history.entry) : [];
    this.#listen();
    for (const feature of features) feature(this);
    // Where Back is still to come, the page reopens on a state that belongs to no entry.
    const isLeft = this.resumed.some((turn) => "left" in turn);
    this.requests.add({ ...this.opening, entry: isLeft ? {} : this.history?.entry });
    for (const turn of this.resumed) "left" in turn ? this.#travel(turn) : this.requests.add(turn);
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
    const values = { label, text: given?.slice(0, 40), allowed: allowed.join(", ") };
    this.problems.push(_("%(label)s cannot be “%(text)s”. Use one of: %(allowed)s.", values));
  }

  #listen() {
    watchPresses(this.root);
    this.actions.cancel = () => this.requests.cancel();
    this.root.addEventListener("click", (event) => {
      const button = /** @type {HTMLButtonElement | null} */ (within(event, "button"));
      if (button?.dataset.set) this.#press(button);
      else if (button?.dataset.action) this.actions[button.dataset.action]?.(button);
    });
    const { history } = this;
    if (!history) return;
    keepOnLeaving(() => {
      const turns = this.requests.unfinished.filter((turn) => !("opening" in turn));
      return (
        this.open && {
          query: this.wholeUrl().search,
          ...this.choices.kept,
          line: packLine(turns, history.entry),
        }
      );
    });
  }

  /**
   * A button in a caption holds the changes that suit its frame. If a frame is on its way, the
   * button that will stand in its place is meant.
   * @param {HTMLButtonElement} button
   */
  #press(button) {
    const slot = /** @type {HTMLElement} */ (button.closest("[data-slot], .view"));
    const place = findAll(slot, "button").indexOf(button);
    this.requests.inTurn(() => {
      const changes = slot.closest("[hidden]") ? "" : findAll(slot, "button")[place]?.dataset.set;
      if (changes) this.change(parameters(changes), { linked: true, byButton: true });
    });
  }

  /** @param {Travel} travel */
  #onPopState(travel) {
    const link = Link.parse(location.search);
    this.page = link.page;
    travel.entry.view ??= link.view || this.opening.view;
    travel.entry.values ??= link.settings;
    this.requests.cancel();
    this.#travel(travel);
  }

  /** Back and Forward. Earlier requests may yet write to their entries. @param {Travel} travel */
  #travel(travel) {
    const arrive = () => {
      const { entry, left } = travel;
      for (const { undo = {} } of left) this.choices.restore(undo);
      const { view = "", values = {} } = entry;
      // What has been answered since stays answered.
      const changes = pick(values, (name, text) => text || !this.views[view]?.specs[name]?.outlivesLinks);
      if (this.frozen) return;
      this.requests.add({ view, changes, entry, travelled: true, linked: true, returning: true });
    };
    this.requests.inTurn(Object.assign(arrive, { travel }));
    for (const listener of this.onTravel) listener();
  }

  /** @param {string} view @param {Values} named @param {How} how */
  request(view, named, how = {}) {
    if (this.frozen) return;
    const changes = withCleared(this.views[view]?.specs ?? {}, named);
    this.requests.add({ ...how, view, changes, named, entry: this.history?.entry });
  }

  /** Changes the open view. @param {Values} changes @param {How} how */
  change(changes, how = {}) {
    if (this.open) this.request(this.open.name, changes, how);
  }

  /** Every link is a step for Back. ui/link.py says where it leads. @param {Link} link @param {How} how */
  follow(link, how = {}) {
    if (this.frozen) return;
    if (!how.stays) this.keepUrl("push");
    const all = { linked: true, reveal: link.target, ...how };
    if (link.view) return this.request(link.view, link.settings, { fresh: "link", ...all });
    // It is for the view that will be open by then. Where Back leads is known only in its turn.
    const before = this.requests.unfinished.at(-1) ?? { view: this.open?.name ?? "" };
    this.request("view" in before ? before.view : "", link.settings, all);
  }

  /**
   * The address of the open view as it stands.
   * @param {Record<string, string | undefined>} others Parameters to add, or to leave out if empty.
   */
  url(others = {}) {
    const shown = pick(this.open?.shown ?? {}, (name) => !this.open?.implied.includes(name));
    return addressOf({ view: this.open?.name, ...shown, ...this.page, ...others });
  }

  /** The address that holds the state of all views. */
  wholeUrl() {
    return this.url(this.choices.elsewhere(this.open?.name ?? "", this.open?.shown ?? {}));
  }

  /** Writes the state to the address bar. @param {"push" | "replace"} how */
  keepUrl(how = "replace") {
    if (this.open) this.history?.[how](shortened(this.wholeUrl()));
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
    if (!asked.view && this.open) {
      Object.assign(asked, { view: this.open.name, changes: withCleared(this.open.specs, asked.changes) });
    }
    const { view, changes, fresh } = asked;
    if (asked.byControl && view !== this.open?.name) {
      this.choices.note(asked, this.views[view]?.specs ?? {}); // It was changed while it was being left.
      return { skipped: true };
    }
    const [values, shown] = [this.choices.before(asked), this.views[view]?.shown ?? null];
    const { edition } = this;
    return this.ask({
      view,
      changes,
      values,
      shown,
      afresh: fresh === "link",
      byControl: asked.byControl,
      edition,
    });
  }

  /** @param {unknown} error */
  #fail(error) {
    this.alerts.fault();
    this.#ready();
    reportError(error);
  }

  /** @param {Asked} [replaced] Another link took its place. Back must still lead to its state. */
  #abandon(replaced) {
    if (replaced?.entry) {
      const { view, changes, fresh } = replaced;
      Object.assign(replaced.entry, {
        view,
        values: { ...(fresh ? {} : this.views[view]?.shown), ...changes },
      });
    }
    this.ask({ cancel: true });
    this.alerts.progress("view");
    this.open?.restoreControls();
    if (!this.open) this.#ready();
  }

  /** @param {Reply} reply @param {Asked} asked */
  async #receive(reply, asked) {
    this.alerts.progress("view", reply);
    if (reply.skipped) return this.keepUrl();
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
    const undo = this.choices.keep(answer, asked, view.specs);
    const isLink = asked.fresh === "link" || (asked.linked && !asked.byButton && !asked.travelled);
    Object.assign(asked.entry ?? {}, { view: view.name, values: answer.values }, isLink && { undo });
    this.open = Object.assign(view, { shown: answer.values, implied: answer.implied ?? [] });
    if (moved) {
      if (from) from.scroll = scrollY;
      for (const each of Object.values(this.views)) each.section.hidden = each !== view;
    }
    view.showControls(
      answer,
      answer.adopt || asked.restoring ? { fresh: "link" } : asked,
      this.requests.pending(view.name),
    );
    view.showFrame(answer.parts);
    if (moved || asked.linked || asked.fresh === "link") view.unfold(answer.changed);
    this.#showErrors(view, answer, asked, moved);
    if (moved) this.navigation.moved(from, view, asked, undo);
    await this.drawPlots();
    if (asked.reveal) this.navigation.reveal(view, asked.reveal);
    if (asked.opening) this.history?.claim();
    else if (!asked.entry || asked.entry === this.history?.entry) this.keepUrl();
    for (const listener of this.onShown) listener(view, answer, asked, undo);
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
      (changes, how) => this.request(name, changes, { ...how, byControl: true }),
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
    if (lines.length && moved) lines.push([_("The default is shown instead.")]);
    this.alerts.notice(...lines);
  }
}
