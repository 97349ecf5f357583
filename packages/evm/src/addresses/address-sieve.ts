const DIGITS = 5;

const slotOf = (hex: string): number => Number.parseInt(hex.slice(-DIGITS), 16);

/**
 * One bit for each ending of an address. It rules out most strangers in a fraction of the time that a look-up in
 * a large map takes, and never rules out an address that was added.
 */
export class AddressSieve {
  readonly #bits = new Uint8Array(16 ** DIGITS / 8);

  add(address: string): void {
    const slot = slotOf(address);
    this.#bits[slot >> 3] = (this.#bits[slot >> 3] ?? 0) | (1 << (slot & 7));
  }

  /** Takes an address or its topic, in any letter case. */
  readonly mayHave = (hex: string): boolean => {
    const slot = slotOf(hex);
    return ((this.#bits[slot >> 3] ?? 0) & (1 << (slot & 7))) !== 0;
  };
}
