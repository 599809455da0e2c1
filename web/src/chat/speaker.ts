/** Who replies in a thread or a run: its agent, or the built-in coordinator when it has none. */
export function speakerOf(subject?: { agentName?: string | null }): string {
  return subject?.agentName ?? "Coordinator";
}
