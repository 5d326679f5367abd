// Applies what the user has changed to settings that someone else may have changed meanwhile.
const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
const isSection = (value) => value?.constructor === Object;
const holds = (list, item) => list.some((other) => same(other, item));

/** `stored`, with the changes that lead from `before` to `now`. Lists count as sets. */
export function merged(stored, before, now) {
  // The station keeps a hidden password only for its old address, so one that is still in the form is sent again.
  if (same(before, now)) return stored === "***" ? (now ?? stored) : stored;
  if ([stored, before, now].every(Array.isArray)) {
    const kept = stored.filter((item) => holds(now, item) || !holds(before, item));
    return [...kept, ...now.filter((item) => !holds(before, item) && !holds(stored, item))];
  }
  if (![stored, before, now].every(isSection)) return now;
  const parts = Object.keys(now).map((key) => [key, merged(stored[key], before[key], now[key])]);
  return { ...stored, ...Object.fromEntries(parts) };
}

/** Only the keys that the user has changed, each merged. */
export function changesTo(stored, before, now) {
  const keys = Object.keys(now).filter((key) => !same(before[key], now[key]));
  return Object.fromEntries(keys.map((key) => [key, merged(stored[key], before[key], now[key])]));
}
