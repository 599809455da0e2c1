/** Decides which chat goes beside a page. The server binds, forks or keeps it, so tabs cannot race. */
import { notifications } from "@mantine/notifications";
import { api, isRefusal, unwrap, type Thread } from "../api";
import { carriedChat, keptBeside } from "./showing";

/** The member's current chat beside a document, or a fresh one. */
export const currentChat = (documentId: string, fresh = false) =>
  unwrap(api.POST("/threads", { body: { documentId, fresh } }));

/** Nothing, if the chat has been deleted since this tab showed it. */
async function find(id?: string | null): Promise<Thread | undefined> {
  if (!id) return undefined;
  return unwrap(api.GET("/threads/{id}", { params: { path: { id } } })).catch((error: unknown) => {
    if (isRefusal(error)) return undefined;
    throw error;
  });
}

export async function openChat(documentId: string, agentId?: string): Promise<Thread> {
  const carried = carriedChat();
  const found = await find(keptBeside(documentId));
  // An empty chat moves away when it is bound to an agent.
  const kept = found?.documentId === documentId ? found : undefined;
  if (!agentId) return kept ?? currentChat(documentId);

  const showing = await find(carried);
  const threadId = (showing?.agentId === agentId ? showing : (kept ?? showing))?.id;
  try {
    const request = { params: { path: { agentId } }, body: { threadId } };
    return (await unwrap(api.POST("/agents/{agentId}/chat", request))).thread;
  } catch (error) {
    if (!isRefusal(error)) throw error;
    notifications.show({ id: agentId, color: "yellow", message: error.message });
    const thread = kept ?? (await currentChat(documentId));
    return thread.agentId ? currentChat(documentId, true) : thread;
  }
}

export async function dealChat(dealId: string, body: { threadId?: string; fresh?: boolean }) {
  const request = { params: { path: { dealId } }, body };
  return (await unwrap(api.POST("/deals/{dealId}/chat", request))).thread;
}

export async function openDealChat(dealId: string): Promise<Thread> {
  const [showing, kept] = await Promise.all([find(carriedChat()), find(keptBeside(dealId))]);
  const about = [showing, kept].find((thread) => thread?.dealId === dealId);
  return dealChat(dealId, { threadId: (about ?? showing)?.id });
}
