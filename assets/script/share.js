// Links, the iframe snippet, copying and saving.

function iframeSnippet(url, title, height) {
  const frame = document.implementation.createHTMLDocument().createElement("iframe");
  const attributes = { src: url, title, width: "100%", height, style: "border: 0", loading: "lazy" };
  for (const [name, value] of Object.entries(attributes)) frame.setAttribute(name, value);
  return frame.outerHTML;
}

function isLocal(url) {
  return url.protocol === "file:" || ["localhost", "127.0.0.1", "[::1]"].includes(url.hostname);
}

// A framed page may have no clipboard. Then the text is selected, for the learner to copy.
async function copyText(holder, status) {
  try {
    await navigator.clipboard.writeText(holder.value ?? holder.textContent);
    status.textContent = "Copied.";
  } catch {
    holder.focus({ preventScroll: true });
    if (holder.select) holder.select();
    else getSelection().selectAllChildren(holder);
    status.textContent = "The text is selected. Copy it with Ctrl+C, ⌘C or a long press.";
  }
}

function saveFile(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
