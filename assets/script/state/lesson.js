// The page. It hands what happens to state.js, and does what that says: it asks, draws, and writes the
// address. `ask(request)` gives a promise of a reply. Live, Python answers; exported, the player does.

/** @import { Event, Next, State } from "./state.js" */
/** @import { Answer, Ask, Boot, Cause, Reply, Request, Turn, Values } from "../common/types.js" */
import { Alerts } from "../common/alerts.js";
import { find, findAll, isFramed, pause, within } from "../common/dom.js";
import { _, takeLanguage } from "../common/language.js";
import { offerButton, untilClicked, watchPresses } from "../controls/field.js";
import { putFirst } from "../drawing/bokeh.js";
import { View } from "../drawing/view.js";
import { setMarkup } from "../element/styles.js";
import { pick, withCleared } from "./choices.js";
import { History } from "./history.js";
import { addressOf, Link, parameters, shortened } from "./link.js";
import { Navigation } from "./navigation.js";
import { BLANK, changesTo, next, queryOf, reopened, unanswered } from "./state.js";

const POLL_INTERVAL = 80; // ms between questions about slow work
const LATE = 400; // ms until the frame on screen fades

/**
 * Each file in features/ adds a function here, which is called before the first request.
 * @type {((lesson: Lesson) => void)[]}
 */
export const features = [];

export class Lesson {
  /** Features read it, and change it only through `dispatch`. */
  state = BLANK;
  /** @type {Record<string, View>} */
  views = {};
  /** @type {View | null} */
  open = null;
  /** @type {((view: View, answer: Answer, turn: Turn) => void)[]} */
  onShown = [];
  /** @type {(() => void)[]} Back, Forward or a link has brought other parameters of the page. Its frame comes later. */
  onTravel = [];
  /** @type {Record<string, (button: HTMLButtonElement) => unknown>} By a button's `data-action`. */
  actions = {};
  /** @type {string[]} Said with the next frame. */
  problems = [];
  /** Whether turns are being answered. The first waits until all features are in. */
  busy = true;
  frozen = false;
  #locked = false;
  /** Ends the pause between two tries, which can last seconds. */
  #wake = () => {};
  #fading = 0;

  /** @param {HTMLElement} host @param {Boot} boot @param {Ask} ask */
  constructor(host, boot, ask) {
    this.boot = boot;
    /** @type {Ask} */
    this.ask = (request) => ask({ ...request, language: this.root.dataset.language });
    setMarkup(host, boot.html);
    this.root = find(host, ".lesson");
    takeLanguage(this.root);
    this.alerts = new Alerts(this.root, boot.wholePage);
    this.navigation = new Navigation(this);
    const onTravel = (/** @type {Event} */ event) =>
      this.dispatch({ ...event, view: event.view || boot.first });
    this.history = boot.wholePage ? new History(() => this.state, onTravel) : null;

    const link = new Link(boot.query);
    const kept = this.history?.resume(Object.keys(this.navigation.titles));
    const arrival = this.history?.arrival;
    this.state = kept
      ? { ...reopened(kept), page: { ...kept.page, lang: link.page.lang ?? "" } }
      : { ...BLANK, choices: link.choices, page: link.page, place: arrival?.to ?? 0 };
    this.embed = ["1", "true"].includes(this.pageChoice("embed", ["1", "0", "true", "false"]) ?? "");
    this.root.classList.toggle("embed", this.embed);
    this.root.classList.toggle("inside", !boot.wholePage);
    const first = this.history ? Link.parse(this.history.first) : link;
    this.state = { ...this.state, start: { ...boot.start, ...((this.embed || isFramed) && first.choices) } };

    const view = kept?.shown.view ?? this.#allowed("view", link.view, Object.keys(this.navigation.titles));
    /** The view that the page opens on, and whether its address names one. */
    this.opening = { view: view ?? boot.first, isNamed: Boolean(view) };
    // A frame must not scroll its course page, so only a page of its own opens at its anchor.
    const address = Link.parse(location.hash);
    const reveal = boot.wholePage && !isFramed && address.anchor ? address.target : undefined;
    if (!kept) this.dispatch({ cause: "opening", view: this.opening.view, changes: link.settings, reveal });
    else if (!isFramed && arrival?.to !== undefined && arrival.to !== kept.place) onTravel(arrival);
    this.history?.write("replaceState", location.href);
    this.#listen();
    for (const feature of features) feature(this);
    this.#work(kept || this.state.line[0].afresh ? undefined : boot.reply);
  }

  /** The address's parameters that are not settings. */
  get page() {
    return this.state.page;
  }

  /** @param {Values} page @param {"push" | "replace"} how A push is a step for Back. */
  setPage(page, how = "replace") {
    this.dispatch({ cause: "page", page, push: how === "push" });
  }

  /** One of the page's parameters. A value that is not allowed gets a notice. @param {string} name @param {string[]} allowed */
  pageChoice(name, allowed) {
    const value = this.#allowed(name, this.page[name], allowed);
    if ((value ?? "") !== (this.page[name] ?? "")) this.setPage({ [name]: value ?? "" });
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
    this.root.addEventListener("click", (event) => {
      const button = /** @type {HTMLButtonElement | null} */ (within(event, "button"));
      if (button?.dataset.set) this.press(button);
      else if (button?.dataset.action) this.actions[button.dataset.action]?.(button);
    });
  }

  /**
   * A button in a caption holds the changes that suit its frame. If a frame is on its way, the
   * button that will stand in its place is meant.
   * @param {HTMLElement} button @param {(action: () => void) => void} when
   */
  press(button, when = (action) => this.inTurn(action)) {
    const slot = /** @type {HTMLElement} */ (button.closest("[data-slot], .view"));
    const place = findAll(slot, "button").indexOf(button);
    when(() => {
      const changes = slot.closest("[hidden]") ? "" : findAll(slot, "button")[place]?.dataset.set;
      if (changes) this.change(parameters(changes), "button");
    });
  }

  /** Changes the open view. @param {Values} named @param {Cause} cause @param {Partial<Turn>} details */
  change(named, cause = "control", details = {}, view = this.open) {
    if (view?.section.querySelector(".inputs:disabled") && cause !== "program") return;
    const changes = withCleared(view?.specs ?? {}, named);
    this.dispatch({ view: view?.name ?? this.opening.view, changes, ...details, cause });
  }

  /** ui/link.py says where a link leads. @param {Link} link */
  follow({ view, settings, page, target }) {
    const shows = pick(page, (name) => ["figure", "settings", "notation"].includes(name));
    this.dispatch({
      cause: "link",
      view,
      changes: settings,
      afresh: Boolean(view),
      page: shows,
      reveal: target,
    });
  }

  /**
   * For an action whose meaning depends on what is shown, such as "take a step": it is done once all
   * earlier turns are answered, and what it asks for goes before any later one.
   * @param {() => unknown} action
   */
  inTurn(action) {
    if (this.busy) this.dispatch({ cause: "action", action });
    else action();
  }

  /** Takes in something that has happened. @param {Event} event */
  dispatch(event) {
    if (this.frozen && ["link", "menu", "restore"].includes(event.cause)) return;
    const { page } = this;
    this.#advance(event);
    if (page !== this.page && event.cause !== "page") for (const listener of this.onTravel) listener();
    if (this.state.line.some((turn) => !turn.action)) this.#wake();
    if (!this.busy && this.state.line.length) this.#work();
  }

  /** @param {Event} event @returns {Next} */
  #advance(event) {
    const result = next(this.state, event);
    this.state = result.state;
    // Until Back is answered, the browser's address is ahead of what is shown.
    const isAhead = unanswered(this.state).some(({ cause }) => cause === "back") && result.address !== "push";
    if (result.address && this.state.shown.view && !isAhead)
      this.history?.[result.address](shortened(this.url({}, true)));
    return result;
  }

  /**
   * The address of the open view as it stands.
   * @param {Record<string, string | undefined>} others Parameters to add, or to leave out if empty.
   * @param {boolean} whole It also holds the choices of the other views.
   */
  url(others = {}, whole = false) {
    return addressOf({ ...queryOf(this.state, whole), ...others });
  }

  /** Controls that still moved over frozen plots would fake the collapse. @param {boolean} frozen */
  freeze(frozen) {
    this.frozen = frozen;
    this.root.classList.toggle("frozen", frozen);
    for (const each of findAll(this.root, "[data-action=download]")) each.toggleAttribute("disabled", frozen);
    this.lock(this.#locked);
    if (frozen) this.open?.restoreControls();
  }

  /** Until a prediction is made, a control would give its answer away. A quiz stays usable. @param {boolean} locked */
  lock(locked) {
    this.#locked = locked;
    for (const inputs of findAll(this.root, ".inputs"))
      inputs.toggleAttribute("disabled", this.frozen || (locked && !inputs.querySelector("[data-activity]")));
  }

  /**
   * Asks for something slow beside the line, so that clicks go on, until it is done or no longer wanted.
   * @param {Request} request @param {() => unknown} isWanted @param {(status: Reply) => void} [onStatus]
   */
  async askAside(request, isWanted, onStatus) {
    while (isWanted()) {
      const reply = await this.ask(request);
      if (!isWanted()) return;
      onStatus?.(reply);
      if (!reply.waiting) return reply;
      await pause(reply.retry ?? POLL_INTERVAL);
    }
  }

  /** A frame that Python sends unasked. @param {Reply} reply */
  push(reply) {
    if (reply.waiting) this.change({}, "program");
    else this.#receive("pushed", reply);
  }

  /** Answers the turns in line. @param {Reply} [known] The reply to the first of them. */
  async #work(known) {
    this.busy = this.root.classList.toggle("asking", true);
    for (; unanswered(this.state).length; known = undefined) {
      try {
        await untilClicked();
        const { ask, act, abandon } = this.#advance({ cause: "ready" });
        act?.();
        if (abandon) this.#abandon();
        if (ask) await this.#serve(ask, known);
      } catch (error) {
        if (this.state.current) await this.#receive("reply", {});
        this.alerts.fault();
        reportError(error);
      }
    }
    this.busy = this.root.classList.toggle("asking", false);
    if (this.boot.wholePage) document.getElementById("connecting")?.remove();
    this.root.dataset.open = this.open?.name ?? "";
  }

  /** @param {Request} request @param {Reply} [known] */
  async #serve(request, known) {
    this.#fading ||= setTimeout(() => this.root.classList.add("late"), LATE);
    const reply =
      known ?? (await this.ask({ ...request, shown: this.views[request.view ?? ""]?.shown ?? null }));
    await this.#receive("reply", reply);
    if (!this.state.current || this.state.line.some((turn) => !turn.action)) return;
    await new Promise((resume) => {
      this.#wake = () => resume(null);
      setTimeout(resume, reply.retry ?? POLL_INTERVAL);
    });
  }

  #stopFading() {
    clearTimeout(this.#fading);
    this.#fading = 0;
    this.root.classList.remove("late");
  }

  #abandon() {
    this.#stopFading();
    this.ask({ cancel: true });
    this.alerts.progress("view");
    this.open?.restoreControls();
  }

  /** @param {"reply" | "pushed"} cause @param {Reply} reply */
  async #receive(cause, reply) {
    const specs = reply.shell?.settings ?? this.views[reply.view ?? ""]?.specs;
    const { show } = this.#advance({ cause, reply, specs });
    if (show || !reply.waiting) this.#stopFading();
    this.alerts.progress("view", reply);
    if (show) await this.#show(/** @type {Answer} */ (reply), show);
    if (!reply.problem) return;
    this.alerts.notice([reply.problem]);
    this.open?.restoreControls();
  }

  /** @param {Answer} answer @param {Turn} turn */
  async #show(answer, turn) {
    const [from, view] = [this.open, this.#viewFor(answer)];
    const moved = view.name !== from?.name;
    this.open = Object.assign(view, { shown: answer.values, implied: answer.implied ?? [] });
    if (moved) {
      if (from) from.scroll = scrollY;
      for (const each of Object.values(this.views)) each.section.hidden = each !== view;
    }
    view.showControls(answer, turn, changesTo(this.state.line, view.name));
    view.showFrame(answer.parts);
    if (moved || ["link", "step", "button", "back"].includes(turn.cause)) view.unfold(answer.changed);
    this.#showErrors(view, answer, turn, moved);
    if (moved) this.navigation.moved(from, view, turn);
    await this.drawPlots();
    if (turn.reveal) this.navigation.reveal(view, turn.reveal);
    for (const listener of this.onShown) listener(view, answer, turn);
    if (this.boot.wholePage) document.getElementById("connecting")?.remove();
    this.root.dataset.open = view.name;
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
    this.views[name] = new View(
      name,
      shell,
      (changes, details) => this.change(changes, "control", details, this.views[name]),
      (holder) => this.navigation.adoptLinks(holder),
    );
    find(this.root, "[data-views]").append(this.views[name].section);
    this.lock(this.#locked);
    return this.views[name];
  }

  /**
   * A message goes under its field. It goes to the top when there is no field, or none in sight.
   * @param {View} view @param {Answer} answer @param {Turn} turn @param {boolean} moved
   */
  #showErrors(view, { errors }, { changes }, moved) {
    /** @type {(string | Node)[][]} */
    const lines = this.problems.splice(0).map((text) => [text]);
    for (const [name, error] of Object.entries(errors)) {
      const control = view.controls[name];
      const text = changes[name] ?? error.earlier ?? undefined;
      const accept = (/** @type {Values} */ agreed) =>
        this.change({ ...changes, [name]: text ?? "", ...agreed });
      control?.showError?.(error, text, accept);
      if (!control?.showError || (moved && !error.offer)) {
        lines.push([error.message, ...(error.offer ? [" ", offerButton(error.offer, accept)] : [])]);
      }
    }
    if (lines.length && moved) lines.push([_("The default is shown instead.")]);
    this.alerts.notice(...lines);
  }
}
