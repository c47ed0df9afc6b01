/** The three best of an evening that has ended. */
import { find, make, rebuild } from "../site/dom.js";
import { signedChips } from "../site/words.js";
import { portrait, shortName } from "./names.js";

const PODIUM = 3;

/** @param {Gathering} state */
export function drawPodium(state) {
  const winners = state.status === "ended" ? state.members.filter(({ place }) => place && place <= PODIUM) : [];
  find("#winners").hidden = !winners.length;
  find("#winners").classList.toggle("crowded", winners.length > PODIUM);
  rebuild(find("#winners"), winners, () => winners.map((member) => step(state, member)));
}

/** @param {Gathering} state @param {Member} member */
function step(state, member) {
  const name = make("strong", "", shortName(state, member.name));
  const item = make(
    "li",
    "",
    portrait(member),
    name,
    signedChips(member.score),
    make("span", "step", `${member.place}`),
  );
  item.dataset.place = String(member.place);
  return item;
}
