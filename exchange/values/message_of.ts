/** What went wrong, in words, whatever was thrown. */
export function messageOf(error: unknown): string {
  // The first failure is the cause. The one that hid it came from tidying up afterwards.
  if (error instanceof SuppressedError) return messageOf(error.suppressed);
  return error instanceof Error ? error.message : String(error);
}
