import { ChatPanel } from "../chat/ChatPanel";
import { dealChat, openDealChat } from "../threads/opening";

/** The chat beside a deal, which has the deal in its prompt on every turn. */
export function DealChat({ dealId }: { dealId: string }) {
  return (
    <ChatPanel
      placeId={dealId}
      decide={() => openDealChat(dealId)}
      startNew={() => dealChat(dealId, { fresh: true })}
    />
  );
}
