import type { AgentDetail } from "../../api";
import { useHeaderChange } from "../queries";

/** A header that cannot be read has no values to show, and is mended as text. */
export const isLocked = (agent: AgentDetail) => !agent.canEdit || agent.headerProblem !== null;

/** The header as it will be once the change that is on its way has been taken. */
export function useChoice(agent: AgentDetail) {
  const { mutate, isPending, variables } = useHeaderChange(agent.agentId);
  const header = isPending
    ? ({ ...agent.header, ...variables } as typeof agent.header)
    : agent.header;
  return { header, change: mutate };
}
