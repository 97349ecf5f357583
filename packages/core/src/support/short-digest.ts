/** FNV-1a: quick, and good against chance, though not against someone who tries. */
export function mix(seed: number, text: string): number {
  let mixed = seed;
  for (let index = 0; index < text.length; index++) mixed = Math.imul(mixed ^ text.charCodeAt(index), 0x01000193);
  return mixed;
}

const LENGTH = 5;

/** Five characters, to tell a text from some hundreds of others. */
export const tinyDigest = (text: string, seed = 1): string =>
  ((mix(seed, text) >>> 0) % 36 ** LENGTH).toString(36).padStart(LENGTH, "0");

/** Ten characters, to tell it from millions. */
export const shortDigest = (text: string): string => tinyDigest(text) + tinyDigest(text, -1);
