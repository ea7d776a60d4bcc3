// What test_script.py puts to the script: `node calls.js FUNCTION`, with its arguments as JSON.

import { json } from "node:stream/consumers";
import { Link } from "../../assets/script/state/link.js";
import { BLANK, next, queryOf } from "../../assets/script/state/state.js";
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
  /** Opens each journey's first address, and takes its moves. It gives the last values and address. */
  follow(boot, scripts, journeys) {
    const answer = answerer(boot, scripts);
    const after = async (before, cause, { view, settings }) => {
      const event = { cause, view, changes: settings, afresh: cause === "link" && Boolean(view) };
      const { state, ask } = next(next(before, event).state, { cause: "ready" });
      const reply = await answer(ask);
      return next(state, { cause: "reply", reply, specs: reply.shell.settings }).state;
    };
    const take = async ([first, ...moves]) => {
      const address = Link.parse(first);
      let state = await after({ ...BLANK, start: boot.start, choices: address.choices }, "opening", address);
      for (const [cause, link] of moves) state = await after(state, cause, Link.parse(link));
      return [state.shown.values, String(new URLSearchParams(queryOf(state, true)))];
    };
    return Promise.all(journeys.map(take));
  },
};

console.log(JSON.stringify(await functions[process.argv[2]](...(await json(process.stdin)))));
