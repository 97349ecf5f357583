/** The environment, trimmed. An empty variable counts as unset: that is how Compose passes on one that it lacks. */
export const env: Record<string, string | undefined> = Object.fromEntries(
  Object.entries(process.env).map(([name, value]) => [name, value?.trim() || undefined]),
);
