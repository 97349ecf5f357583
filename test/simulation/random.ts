/** A small seeded generator, so that a failing run can be repeated from its seed alone. */
export function createRandom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) || 1;
  function next() {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (Math.imul(state, 0x2545f491) >>> 0) / 2 ** 32;
  }
  const between = (least, most) => least + Math.floor(next() * (most - least + 1));
  return { next, between, chance: (p) => next() < p, pick: (items) => items[between(0, items.length - 1)] };
}
