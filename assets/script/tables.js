// "Show the numbers": a plot's own data as a table, drawn only while it is open.

function cellText(value) {
  if (Array.isArray(value)) return value.map(cellText).join(", ");
  return typeof value === "number" ? String(Number(value.toPrecision(6))).replaceAll("-", "−") : value;
}

function drawTable(box, columns) {
  const wanted = JSON.parse(box.dataset.columns);
  const matrix = columns.image?.[0] ?? [];
  const [headings, rows] = wanted.length
    ? [wanted.map(([, label]) => label), columns[wanted[0][0]].map((_, i) => wanted.map(([name]) => columns[name][i]))]
    : [["Row", ...(matrix[0] ?? []).keys()], matrix.map((row, i) => [i, ...row])];
  const line = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cellText(cell))));
  box.hidden = rows.length === 0;
  box.replaceChildren(element("table", {},
    element("caption", {}, box.getAttribute("aria-label")),
    element("thead", {}, line("th", headings)),
    element("tbody", {}, ...rows.map((row) => line("td", row)))));
}
