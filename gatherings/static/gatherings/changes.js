/** A large gathering's socket sends what has changed, and not its whole state. */

/** @param {Gathering} state @param {GatheringChanges} changes @returns {Gathering | null} null if they do not fit */
export function withChanges(state, { type: _, order, places, members, tables, ...rest }) {
  const merged = order.map((id, number) => ({
    ...state.members.find((each) => each.id === id),
    ...members.find((each) => each.id === id),
    place: places[number],
  }));
  if (merged.some(({ name }) => name === undefined)) return null;
  return {
    ...state,
    ...rest,
    members: /** @type {Member[]} */ (merged),
    tables: state.tables.map((table) => ({ ...table, ...tables.find(({ id }) => id === table.id) })),
  };
}
