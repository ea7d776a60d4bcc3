// The script's own few sentences, in the page's language. Python puts their translations in the page.

/** @type {Record<string, string>} */
let translations = {};

/** @param {HTMLElement} root */
export function takeLanguage(root) {
  if (root.dataset.translations) translations = JSON.parse(root.dataset.translations);
}

/**
 * A whole sentence, whose values are named as in `%(count)s`.
 * @param {string} message @param {Record<string, unknown>} values
 */
export function _(message, values = {}) {
  return (translations[message] ?? message).replace(/%\((\w+)\)s/g, (_all, name) => String(values[name]));
}
