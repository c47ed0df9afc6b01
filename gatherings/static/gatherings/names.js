/** How a gathering's members are shown, and who among them is what. */
import { nicknameIn } from "../board/labels.js";
import { make } from "../site/dom.js";

/** @param {{avatar: string}} member */
export function portrait({ avatar }) {
  const element = make("span", "portrait");
  element.dataset.avatar = avatar;
  return element;
}

/** A guest's nickname, unless another member goes by it too. @param {Gathering} state @param {string} name */
export function shortName({ members }, name) {
  const called = (/** @type {string} */ each) => (nicknameIn(each) ?? each).toLowerCase();
  const shared = members.some((other) => other.name !== name && called(other.name) === called(name));
  return shared ? name : (nicknameIn(name) ?? name);
}

/** Someone who has left is of this evening only if they played in it. @param {Gathering} state */
export const tonight = ({ members }) => members.filter(({ left, sessions, table }) => !left || sessions || table);

/** Those whom a round would seat. @param {Gathering} state */
export const ready = ({ members, programs }) =>
  members.filter(
    ({ present, resting, elsewhere, program }) => present && !resting && !elsewhere && (programs || !program),
  );

/** @param {Gathering} state */
export const isHost = ({ you, host, second_host }) => you !== null && (you === host || you === second_host);

/** A host, or any member while no host is here. @param {Gathering} state */
export const mayActForHost = (state) =>
  isHost(state) ||
  (state.you !== null &&
    !state.members.some(({ id, present }) => present && [state.host, state.second_host].includes(id)));
