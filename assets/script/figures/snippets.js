// The markup that Share offers for someone else's page.

/** A document that loads nothing. @param {string} tag @param {Record<string, unknown>} attributes */
function markup(tag, attributes) {
  const made = document.implementation.createHTMLDocument().createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  return made.outerHTML;
}

/** @param {URL} url @param {string} title @param {number} height */
export function iframeSnippet(url, title, height) {
  return markup("iframe", { src: url, title, width: "100%", height, style: "border: 0", loading: "lazy" });
}

/** The element takes the theme of its page. @param {string} script @param {URL} url */
export function elementSnippet(script, url) {
  const { embed, theme, ...attributes } = Object.fromEntries(url.searchParams);
  return `${markup("script", { src: script })}\n${markup("ffn-widget", attributes)}`;
}
