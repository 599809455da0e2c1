import { useDisclosure } from "@mantine/hooks";
import { IconEdit, IconMessages } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { Activity, useEffect, useId } from "react";
import { queryClient, reread, type AgentSummary, type Thread } from "../api";
import { ToolButton } from "../editor/toolbar/ToolButton";
import { useTopic } from "../live";
import { currentChat, openChat } from "../threads/opening";
import { PromptButton } from "../threads/PromptButton";
import { keepBeside, useShowing } from "../threads/showing";
import { ThreadRail } from "../threads/ThreadRail";
import { Loaded } from "../ui";
import { Chat } from "./Chat";
import { ChatHeader } from "./ChatBeside";
import { speakerOf } from "./speaker";

interface Props {
  documentId: string;
  /** Given when the document is an agent's, to make this a chat with that agent. */
  agent?: AgentSummary;
}

/** The chat beside a document. A new chat reaches all the member's tabs that have it open. */
export function DocumentChat({ documentId, agent }: Props) {
  // Each opening of the page decides anew, and must not first show what an earlier one decided.
  const opening = useId();
  const queryKey = ["chat", opening];
  const query = useQuery({
    queryKey,
    queryFn: () => openChat(documentId, agent?.agentId),
    staleTime: Infinity,
    // A closed chat follows no events.
    refetchOnMount: "always",
  });
  const thread = query.data;
  const [listing, rail] = useDisclosure();
  const navigate = useNavigate();
  const show = (shown: Thread) => queryClient.setQueryData(queryKey, shown);
  const newChat = useMutation({
    mutationFn: () => currentChat(documentId, true),
    onSuccess: show,
    onSettled: rail.close,
  });
  useShowing(thread);

  useTopic("inbox", ({ type, data }) => {
    const reopen = () => void reread(queryKey);
    if (type === "snapshot" || (type === "thread.removed" && data.id === thread?.id)) reopen();
    if (type === "thread.opened" && data.documentId === documentId) show(data);
    if (type === "thread.changed" && data.id === thread?.id) {
      if (data.documentId === thread.documentId) show(data);
      else reopen();
    }
  });

  // An agent that refused a chat is asked again once its header allows one.
  const canBind = agent?.chatEnabled === true && thread?.agentId === null;
  useEffect(() => {
    if (canBind) void reread(["chat", opening]);
  }, [canBind, opening]);

  function open(chosen: Thread) {
    rail.close();
    keepBeside(chosen);
    if (chosen.documentId === documentId) return void show(chosen);
    void navigate(
      chosen.documentId
        ? { to: "/documents/$documentId", params: { documentId: chosen.documentId } }
        : { to: "/chats", search: { chat: chosen.id } },
    );
  }

  const speaker = thread?.agentId === null ? undefined : agent;
  return (
    <>
      <ChatHeader name={speaker?.name ?? speakerOf(thread)} agentId={speaker?.agentId}>
        {thread && <PromptButton threadId={thread.id} />}
        <ToolButton label="All chats" icon={IconMessages} active={listing} onClick={rail.toggle} />
        <ToolButton
          label="New chat"
          icon={IconEdit}
          disabled={newChat.isPending}
          onClick={() => newChat.mutate()}
        />
      </ChatHeader>
      {listing && <ThreadRail openId={thread?.id} onOpen={open} />}
      <Activity mode={listing ? "hidden" : "visible"}>
        <Loaded query={query}>{({ id }) => <Chat key={id} threadId={id} />}</Loaded>
      </Activity>
    </>
  );
}
