import type { AgentSummary } from "../api";
import { currentChat, openChat } from "../threads/opening";
import { ChatPanel } from "./ChatPanel";

export function DocumentChat({ documentId, agent }: { documentId: string; agent?: AgentSummary }) {
  return (
    <ChatPanel
      placeId={documentId}
      agent={agent}
      decide={() => openChat(documentId, agent?.agentId)}
      startNew={() => currentChat(documentId, true)}
    />
  );
}
