// Loads a site's parts. export/site.py says why each part is a script.

/** @import { Site } from "./site.js" */

/**
 * @typedef {object} Manifest From export/site.py: the names of the parts that all views need.
 * @property {string} parts Their folder.
 * @property {string} bokeh
 * @property {string} code site.js
 * @property {string} contents
 * @property {string} pageBody
 * @property {string} elementBody
 * @property {string} style For the element itself.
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
  /** @type {Site | undefined} */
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

  /** The site and a body; or null, if a part did not come. @param {"pageBody" | "elementBody"} body */
  async ready(body) {
    const { code, contents, bokeh, [body]: markup } = this.manifest;
    const loading = Promise.all([code, contents, bokeh, markup].map((name) => this.load(name)));
    const [module, given, library, html] = await loading.catch(() => []);
    if (!module) return null;
    this.site ??= /** @type {Site} */ (new module.Site(this, given, library));
    return { site: this.site, html };
  }
}
