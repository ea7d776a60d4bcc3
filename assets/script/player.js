// The exported back end: it computes nothing, and picks among the frames that NumPy made.

const unpacked = {};

function unpack(view) {
  const bytes = Uint8Array.from(atob(document.getElementById(`frames-${view}`).text), (c) => c.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// Text without the differences that a person does not mean. ui/settings.py does the same.
function folded(text) {
  const plain = text.normalize("NFKC").toLowerCase().replaceAll("−", "-").replaceAll("×", "x")
    .replace(/([a-z])[-_]/g, "$1").replace(/\s/g, "");
  return /^[-+]?\d{1,12}(\.\d*)?$/.test(plain) ? String(Number(plain)) : plain;
}

function findOption(options, text) {
  const spelling = (which) => options.find((option) => folded(option[which]) === folded(text));
  return (spelling(0) ?? spelling(1))?.[0];
}

async function play({ view, changes, values: earlier, shown }) {
  const { tables, pieces } = await (unpacked[view] ??= unpack(view));
  const values = {};
  const errors = {};
  const options = {};
  const entry = (table) => table.entries[table.reads.map((name) => values[name]).join("|")];
  const stale = (table) => !shown || table.reads.some((name) => shown[name] !== values[name]);

  for (const setting of tables.settings) {
    const { name, label } = setting;
    const change = changes[name];
    const refuse = (advice) => (errors[name] = { message: `${label} cannot be “${change.slice(0, 40)}”${advice}` });
    if ("fixed" in setting) {
      values[name] = setting.fixed;
      const words = (text) => text.normalize().trim().split(/\s+/).join(" ");
      if (change && words(change) !== setting.fixed) refuse(" here: changing it needs the live lesson.");
      continue;
    }
    const [choices, fallback, allowed] = pieces[entry(setting)];
    const read = (text) => (text === undefined ? undefined : text.trim() ? findOption(choices, text) : fallback);
    if (change !== undefined && read(change) === undefined) refuse(`. Use ${allowed}.`);
    values[name] = read(change) ?? read(earlier[name]) ?? fallback;
    if (stale(setting)) options[name] = choices;
  }
  const parts = tables.parts.filter(stale).map((part) =>
    Object.fromEntries(Object.entries(entry(part)).map(([slot, index]) => [slot, pieces[index]])));
  return { view, values, errors, options, parts, shell: tables.shell };
}

const query = [...new URLSearchParams(location.search)].filter(([, value]) => value);
const boot = JSON.parse(document.getElementById("boot").text);
boot.query = Object.fromEntries(query.map(([name, value]) => [name.toLowerCase(), value]));
new Lesson(document.getElementById("lesson"), boot, play);
