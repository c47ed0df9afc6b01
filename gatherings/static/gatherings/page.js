/** A gathering's page: one state from the server, drawn whole after each change. */

import { hasProfile } from "../board/labels.js";
import { get, post } from "../site/api.js";
import { find, onClick, toast, write } from "../site/dom.js";
import { closeSheet, openSheet } from "../site/sheets.js";
import { attempt, enter, go } from "../tables/actions.js";
import { Chat } from "../tables/chat.js";
import { bindInvitation } from "../tables/invitation.js";
import { profileOf } from "../tables/name_link.js";
import { allowSounds } from "../tables/sounds.js";
import { bindArrangement } from "./arrangement.js";
import { drawBanner, drawCountdown } from "./banner.js";
import { bindClaims } from "./claims.js";
import { follow, me } from "./following.js";
import { isHost } from "./names.js";
import { createFragment, recordKey } from "./record.js";
import { createSeating } from "./seating.js";
import { drawStandings } from "./standings.js";

const chat = new Chat(find("#chat"), heard);
const view = follow(chat, draw);
const [rest, lock] = [find("#rest", HTMLInputElement), find("#lock", HTMLInputElement)];
const form = find("#gathering-form", HTMLFormElement);
const arrangement = bindArrangement(form);
const drawClaims = bindClaims(view, ask);
const seating = createSeating(find("#seats"));
const showRecord = createFragment(find("#record"));
let [chosenMember, allTime] = [0, false];

function draw() {
  const { state } = view;
  const [own, ended] = [me(state), state.status === "ended"];
  drawBanner(state);
  drawTime();
  drawStandings(state);
  drawRecord();
  drawClaims();
  seating.draw(state);
  chat.draw();
  write(find("#connection"), view.lost ? gettext("Reconnecting…") : "");
  find("#chat").hidden = !own;
  find("main").classList.toggle("looking-in", !own);
  find("#resting").hidden = find("#membership").hidden = !own || ended;
  find("#hosting").hidden = !isHost(state);
  find("#end-for-host").hidden = isHost(state) || !state.may_end;
  find("#while-open").hidden = ended;
  find("#keep-safe").hidden = !own?.guest || own.id !== state.host || state.second_host !== null;
  find("#change-terms", HTMLButtonElement).disabled = state.status !== "open";
  [rest.checked, lock.checked] = [Boolean(own?.resting), state.locked];
}

function drawRecord() {
  const { state } = view;
  find("#period").hidden = state.evening === 1;
  find("#tonight").hidden = allTime;
  find("#rounds-section").hidden = allTime || !state.tables.length;
  for (const tab of find("#period").children)
    tab.setAttribute("aria-pressed", String((tab.id === "all-time") === allTime));
  find("#record").hidden = !allTime && !state.round;
  if (allTime || state.round) {
    showRecord(`/gatherings/${state.id}/record/?evening=${allTime ? "all" : state.evening}`, recordKey(state));
  }
}

function drawTime() {
  drawCountdown(view.state, performance.now() - view.receivedAt);
}

/** On a phone the chat is below the standings. @type {import("../tables/chat.js").Heard} */
function heard({ name }, words, mine) {
  const { top, bottom } = find("#chat-lines").getBoundingClientRect();
  if (!mine && (top > innerHeight || bottom < 0)) toast(`${name}: ${words}`);
  else write(find("#announcer"), `${name}: ${words}`);
}

/** @param {HTMLElement} control @param {string} route @param {object} [body] */
function ask(control, route, body) {
  // Drawn again even after a refusal, which puts a switch back.
  return attempt(control, async () => {
    await view.ask(route, body);
    closeSheet(control.closest("dialog"));
  }).finally(draw);
}

find("#join-form").addEventListener("submit", (event) => {
  event.preventDefault();
  const nickname = /** @type {HTMLInputElement?} */ (document.querySelector("#nickname"))?.value;
  // The page is opened again, as its header and socket are those of a stranger.
  attempt(find("#join"), () => enter(`gatherings/${view.state.id}/join/`, {}, { nickname, at: "gatherings" }));
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  ask(form, "terms", arrangement.read());
});
rest.addEventListener("change", () => ask(rest, "rest", { resting: rest.checked }));
lock.addEventListener("change", () => ask(lock, "lock", { locked: lock.checked }));
onClick("#start", (button) => ask(button, isHost(view.state) ? "round" : "stand-in"));
onClick("#start-as-seated", (button) => ask(button, "round", { tables: seating.read() }));
onClick("#pause-round", (button) => ask(button, "pause", { paused: !view.state.paused }));
onClick("#next-evening", (button) => ask(button, "evening"));
onClick("#period button", (button) => {
  allTime = button.id === "all-time";
  draw();
});
onClick("#change-terms", () => arrangement.show(view.state));
onClick("#end", (button) => ask(button, "end").then(() => scrollTo(0, 0)));
onClick("#leave", (button) => ask(button, "leave"));
onClick("#to-other-table", (button) =>
  attempt(button, async () => {
    const { table } = await get("me/");
    if (table) await go(`/tables/${table}/`);
  }),
);
onClick("#leave-other-table", (button) =>
  attempt(button, async () => {
    const { table } = await get("me/");
    // A round may have seated them since.
    if (table && !view.state.tables.some(({ id }) => id === table)) await post(`tables/${table}/leave/`);
    closeSheet(button.closest("dialog"));
  }),
);
onClick("#standings button", (button) => {
  chosenMember = Number(button.getAttribute("value"));
  write(find("#member-title"), button.textContent ?? "");
  const member = view.state.members.find(({ id }) => id === chosenMember);
  const { host, second_host, status, may_appoint } = view.state;
  find("#hand-over").hidden = find("#second-host").hidden =
    !may_appoint || !member || member.program || member.left || member.id === host;
  write(
    find("#second-host"),
    chosenMember === second_host ? gettext("No longer the second host") : gettext("Make them the second host"),
  );
  find("#removing").hidden = status === "ended" || chosenMember === host;
  find("#member-profile").hidden = !member || !hasProfile(member.name);
  find("#member-profile", HTMLAnchorElement).href = profileOf(member?.name ?? "");
  find("#removing").removeAttribute("open");
  openSheet(find("#member"));
});
onClick("#hand-over", (button) => ask(button, "host", { member: chosenMember }));
onClick("#second-host", (button) =>
  ask(button, "second-host", { member: chosenMember === view.state.second_host ? null : chosenMember }),
);
onClick("#remove", (button) => ask(button, "remove", { member: chosenMember }));
bindInvitation(`/gatherings/${view.state.id}/`);
allowSounds();
document.addEventListener("preference", draw);
setInterval(drawTime, 250);
draw();
