const MAX_LABEL_LENGTH = 256;

/** What is wrong with a label, if anything. */
export function labelProblem(label: string): string | undefined {
  if (label.length > MAX_LABEL_LENGTH) return `is longer than ${MAX_LABEL_LENGTH} characters`;
  return /[\0\ufffd]/.test(label) ? "is not UTF-8 text" : undefined;
}
