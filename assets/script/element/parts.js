// Loads a site's parts, and opens its page. export/site.py says why each part is a script.

/**
 * @typedef {object} Manifest From export/site.py: the names of the parts that all views need.
 * @property {string} parts Their folder.
 * @property {string} bokeh
 * @property {string} code site.js
 * @property {string} contents
 * @property {string} pageBody
 * @property {string} elementBody
 * @property {Record<string, string>} messages Those that are needed before any part has come.
 */

/** @param {string} src @param {string | undefined} nonce @returns {Promise<any>} */
function run(src, nonce) {
  return new Promise((resolve, reject) => {
    const script = /** @type {HTMLScriptElement & {contents?: unknown}} */ (document.createElement("script"));
    Object.assign(script, { src, nonce });
    script.onload = script.onerror = () => {
      script.remove();
      if (script.contents) resolve(script.contents);
      else reject(new DOMException(`${src} could not be loaded.`, "NetworkError"));
    };
    document.head.append(script);
  });
}

export class Parts {
  /** @type {Map<string, Promise<any>>} */
  #loaded = new Map();
  /** @type {import("./site.js").Site | undefined} */
  site;

  /** @param {Manifest} manifest @param {HTMLScriptElement} script The site's ffn-widget.js. */
  constructor(manifest, script) {
    this.manifest = manifest;
    this.address = script.src || location.href;
    this.nonce = script.nonce; // A policy that admits the script by this then admits its parts.
    this.folder = new URL(manifest.parts, this.address).href;
  }

  /** @param {string} name */
  load(name) {
    const loading = this.#loaded.get(name) ?? run(`${this.folder}${name}.js`, this.nonce);
    this.#loaded.set(name, loading);
    loading.catch(() => this.#loaded.delete(name)); // The next request tries again.
    return loading;
  }

  /** The site and a body, once a view can be drawn; or null, if a part did not come. @param {"pageBody" | "elementBody"} body @param {string | null} view */
  ready(body, view) {
    return this.#ready(body, view).catch((error) =>
      error.name === "NetworkError" ? null : Promise.reject(error),
    );
  }

  /** @param {"pageBody" | "elementBody"} body @param {string | null} view */
  async #ready(body, view) {
    const { bokeh, code, contents } = this.manifest;
    const making = Promise.all([this.load(code), this.load(contents)]).then(([{ Site }, given]) => {
      const site = this.site ?? /** @type {import("./site.js").Site} */ (new Site(this, given));
      this.site = site;
      site.prefetch(view); // while BokehJS, the largest part, is still on its way
      return site;
    });
    const [site, library, html] = await Promise.all([
      making,
      this.load(bokeh),
      this.load(this.manifest[body]),
    ]);
    site.drawWith(library, body === "pageBody");
    return { site, html };
  }
}
