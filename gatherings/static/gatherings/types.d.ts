interface Member {
  id: number;
  name: string;
  avatar: string;
  program: boolean;
  guest: boolean;
  score: number;
  total: number;
  wins: number;
  sessions: number;
  place: number | null;
  present: boolean;
  elsewhere: boolean;
  resting: boolean;
  left: boolean;
  table: string | null;
}

interface RoundTable {
  id: string;
  round: number;
  number: number;
  over: boolean;
  players: { member: number; name: string; points: number | null; program: boolean }[];
}

interface Claim {
  id: number;
  name: string;
  member: number;
  of: string;
}

interface Gathering {
  type: "state";
  id: string;
  version: number;
  name: string;
  status: "open" | "playing" | "ended";
  evening: number;
  round: number;
  paused: boolean;
  host: number | null;
  second_host: number | null;
  public: boolean;
  claims: Claim[];
  claim: number | null;
  may_begin: boolean;
  may_end: boolean;
  may_appoint: boolean;
  rules: string;
  terms: Terms;
  seating: string;
  bots: string | null;
  rounds: number | null;
  words: { game: string; terms: string[] };
  programs: boolean;
  locked: boolean;
  starts_at: string | null;
  next_round_in_ms: number | null;
  members: Member[];
  more_members: number;
  tables: RoundTable[];
  you: number | null;
  may_join: boolean;
  removed: boolean;
}

interface GatheringChanges extends Pick<Gathering, "version" | "next_round_in_ms" | "more_members"> {
  type: "changes";
  order: number[];
  places: (number | null)[];
  members: Partial<Member>[];
  tables: Partial<RoundTable>[];
}
