// The protocol's shapes, and the functions that Django's translation script defines.

declare function gettext(text: string): string;
declare function pgettext(context: string, text: string): string;
declare function ngettext(one: string, many: string, count: number): string;

interface Seat {
  name: string;
  avatar: string;
  bot: string | null;
  program: boolean;
  away: boolean;
  left: boolean;
  rating: number | null;
  provisional: boolean;
  cards: number;
  passed: boolean;
  wins: number;
  points: number;
  net: number;
  place: number | null;
  frozen: boolean;
}

interface Terms {
  scoring: string;
  size: number;
  length: number;
  turn_seconds: number;
  timed: boolean;
  house: Record<string, boolean>;
}

interface Move {
  seat: number;
  cards: string[];
  by: "player" | "bot" | "timeout";
  stand_in?: string;
}

interface State {
  type: "state";
  id: string;
  version: number;
  status: "waiting" | "playing" | "finished" | "settled" | "closed";
  stake: number;
  buy_in: number;
  terms: Terms;
  rated: boolean;
  drop_in: boolean;
  preset: boolean;
  host: number | null;
  hosted: boolean;
  pausable: boolean;
  paused: boolean;
  pause: { automatic: boolean; open: boolean; held: boolean; ms_left: number } | null;
  fast: boolean;
  seats: (Seat | null)[];
  deal: number;
  turn: { id: number; seat: number; ms_left: number | null; bot_in_ms?: number } | null;
  opening: boolean;
  top: { seat: number; cards: string[]; follow: Follow | null } | null;
  last: Move | null;
  trick: Move[];
  chop: Payment | null;
  result: {
    winner: number;
    places: number[];
    hands: string[][];
    instant_win: string | null;
    payments: Payment[];
  } | null;
  winner: number | null;
  ending: "won" | "abandoned" | "stopped" | null;
  bots_in_ms: number | null;
  next_commitment: string;
  rematch: string | null;
  rating_changes: (number | null)[] | null;
  held: { names: string[]; ms_left: number } | null;
  you: {
    seat: number;
    hand: string[];
    legal: string[][];
    barred: string[][];
    seed: string | null;
    may_review: boolean;
  } | null;
}

interface Payment {
  from: number;
  to: number;
  points: number;
  kind: string;
}

interface ChatLine {
  type: "chat";
  id: number;
  seat: number | null;
  name: string;
  program: boolean;
  author: string;
  text: string;
}

type ServerMessage =
  | State
  | ChatLine
  | { type: "chat_history"; lines: ChatLine[] }
  | { type: "error"; code: string; why?: string; message: string }
  | { type: "watchers"; count: number }
  | { type: "pong" };

type Send = (message: { type: string; [field: string]: unknown }) => boolean;

interface DealRecord {
  number: number;
  hands: string[][];
  moves: Move[];
  winner: number;
  places: number[];
  payments: Payment[];
  instant_win: string | null;
  shuffle: { commitment: string; secret: string; seeds: string[]; preset?: boolean };
}

/** `width` cards of each of `length` ranks in a row. */
interface Shape {
  kind: "single" | "pair" | "triple" | "bomb" | "straight" | "pairs";
  width: number;
  length: number;
  /** For each rank, the sets of suits that it may have in such a combo. */
  suits: string[][];
  /** Every rank has the same suits. */
  alike: boolean;
  chops: boolean;
}

/** What the suits of an answer must respect. */
interface Follow {
  suits: string | null;
  twos: boolean;
  one_suit: boolean;
}

interface Rules {
  suits: string;
  shapes: Shape[];
  sortBySuit: boolean;
  passLocksOut: boolean;
  bombBeatsAll: boolean;
  byPoints: boolean;
  penalties: boolean;
  /** From first to last. Empty where play stops at the winner. */
  placeNames: string[];
  paymentKinds: Record<string, string>;
}

interface Setup {
  state: State;
  rules: Rules;
  turnMs: number;
  winsNeeded: number;
  botsAllowed: boolean;
  suspended: boolean;
  /** The seat that the viewer had when the page was made, even if they had left it. */
  ownSeat: number | null;
  scripted: boolean;
}

/** All that the table page knows. */
interface Model extends Setup {
  receivedAt: number;
  /** Why the table was stopped, where that is not by staff. */
  stoppedInWords?: string;
  /** Where a leaver goes, if not to the lobby. */
  home?: string;
  online: boolean;
  watchers: number;
  selected: Set<string>;
  /** The page is about to pass by itself. */
  passing: boolean;
  queued: boolean;
  sentForTurn: number | null;
  hinted: { turn: number; cards: string[]; why: string } | null;
  meAfterPayout: import("../accounts/balance.js").Me | null;
}
