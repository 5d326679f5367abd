// The life list, with both senses taken together.
import { get } from "../lib/api.js";

const inOrder = (...times) => times.filter(Boolean).sort();

export async function lifeList() {
  return (await get("species")).species.map((one) => ({
    ...one,
    first: inOrder(one.first_seen, one.first_heard)[0],
    last: inOrder(one.last_seen, one.last_heard).at(-1),
  }));
}
