// What test_script.py puts to the script: `node calls.js FUNCTION`, with its arguments as JSON.

import { json } from "node:stream/consumers";
import { Link } from "../../assets/script/state/link.js";
import { BLANK, next } from "../../assets/script/state/state.js";
import { Blocks, fromBase64 } from "../../assets/script/transport/blocks.js";
import { StoredView } from "../../assets/script/transport/stored.js";

function answerer({ indices }, scripts) {
  const blocks = new Blocks((name) => fromBase64(scripts[`block-${name}`]));
  return async ({ view, changes, values, shown, afresh }) => {
    const tables = await StoredView.open(view, indices[view], blocks);
    const fit = tables.follow(changes, values, afresh);
    return { ...(await tables.answer(fit, shown)), errors: tables.errors(fit, changes, String) };
  };
}

const functions = {
  read: (addresses) => addresses.map(Link.parse),
  answer: (boot, scripts, requests) => Promise.all(requests.map(answerer(boot, scripts))),
  /** Opens each case's earlier address, follows its link, and gives the values that are then shown. */
  follow(boot, scripts, cases) {
    const answer = answerer(boot, scripts);
    const after = async (before, cause, { view, settings }) => {
      const event = { cause, view, changes: settings, afresh: cause === "link" && Boolean(view) };
      const { state, ask } = next(next(before, event).state, { cause: "ready" });
      const reply = await answer(ask);
      return next(state, { cause: "reply", reply, specs: reply.shell.settings }).state;
    };
    const values = async ({ earlier, link }) => {
      const address = Link.parse(earlier);
      const opened = await after(
        { ...BLANK, start: boot.start, choices: address.choices },
        "opening",
        address,
      );
      return (await after(opened, "link", Link.parse(link))).shown.values;
    };
    return Promise.all(cases.map(values));
  },
};

console.log(JSON.stringify(await functions[process.argv[2]](...(await json(process.stdin)))));
