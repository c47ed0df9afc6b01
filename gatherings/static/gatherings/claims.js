/** "That's me": asking for an old row, and a host's answer. */
import { post } from "../site/api.js";
import { find, make, onClick, rebuild, toast } from "../site/dom.js";
import { fill } from "../site/words.js";
import { attempt, beSomeone, go } from "../tables/actions.js";
import { isHost } from "./names.js";
import { createFragment } from "./record.js";

/** @param {{state: Gathering}} view @param {(control: HTMLElement, route: string, body: object) => unknown} ask */
export function bindClaims(view, ask) {
  const page = `/gatherings/${view.state.id}/`;
  const showOldRows = createFragment(find("#old-rows"));
  let waitingFor = view.state.claims.find(({ id }) => id === view.state.claim);

  onClick("[data-opens=claiming]", () => showOldRows(`${page}old-rows/`, view.state.version));
  // The page is opened again, as its header and socket may be those of a stranger.
  onClick("[data-claim]", (button) =>
    attempt(button, async () => {
      await beSomeone();
      await post(`${page.slice(1)}claim/`, { member: Number(button.dataset.claim) });
      await go(page);
    }),
  );
  onClick("#withdraw", (button) => {
    waitingFor = undefined;
    ask(button, "claim", { member: null });
  });
  onClick("[data-answer]", (button) =>
    ask(button, "answer", { claim: Number(button.dataset.answer), agree: "agree" in button.dataset }),
  );

  return function draw() {
    const { state } = view;
    const own = state.claims.find(({ id }) => id === state.claim);
    if (waitingFor && !own) {
      const agreed = state.you === waitingFor.member;
      toast(agreed ? gettext("Welcome back. Your scores are yours again.") : gettext("The host did not agree."));
    }
    waitingFor = own;
    const anyMissing = state.more_members > 0 || state.members.some(({ guest, present }) => guest && !present);
    const hasPast = state.evening > 1 || state.round > 0;
    find("#been-here").hidden =
      !anyMissing || !hasPast || isHost(state) || !!own || state.removed || state.host === null;
    const shown = isHost(state) ? state.claims : own ? [own] : [];
    rebuild(find("#claims"), [shown, isHost(state)], () => shown.map(isHost(state) ? question : waiting));
  };
}

/** @param {string} words @param {Record<string, unknown>} data @param {string} [look] */
function button(words, data, look = "") {
  const element = make("button", `button ${look}`, words);
  Object.assign(element.dataset, data);
  return element;
}

/** @param {Claim} claim */
function question({ id, name, of }) {
  const words = fill(gettext("%(name)s says that they are %(old)s, on a new phone. Is that so?"), { name, old: of });
  const yes = button(gettext("Yes, join their scores"), { answer: id, agree: "" }, "primary");
  const answers = make("span", "button-row", yes, button(gettext("No"), { answer: id }));
  return make("p", "notice", make("span", "grow", words), answers);
}

/** @param {Claim} claim */
function waiting({ of }) {
  const words = fill(gettext("You have said that you are %(old)s. Ask the host to agree, on their phone."), {
    old: of,
  });
  const withdraw = Object.assign(button(gettext("Take it back"), {}), { id: "withdraw" });
  return make("p", "notice", make("span", "grow", words), withdraw);
}
