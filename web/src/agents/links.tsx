import { Link, useNavigate, type HistoryState } from "@tanstack/react-router";
import type { ComponentProps } from "react";

export const TABS = ["files", "config", "memory", "runs"] as const;
export type Tab = (typeof TABS)[number];

interface Props extends Omit<ComponentProps<"a">, "href"> {
  agentId: string;
  tab?: Tab;
  /** The document to show in the Files tab. */
  file?: string;
  /** The section to show in the Config tab. */
  hash?: string;
}

export function AgentLink({ agentId, tab, file, ...link }: Props) {
  return <Link to="/agents/$agentId" params={{ agentId }} search={{ tab, file }} {...link} />;
}

declare module "@tanstack/react-router" {
  interface HistoryState {
    /** The page was opened in order to write in its chat. */
    toChat?: boolean;
  }
}

export function useOpenAgent(state?: HistoryState) {
  const navigate = useNavigate();
  return ({ agentId }: { agentId: string }, file?: string) =>
    navigate({
      to: "/agents/$agentId",
      params: { agentId },
      search: file ? { tab: "files", file } : { tab: "config" },
      state,
    });
}
