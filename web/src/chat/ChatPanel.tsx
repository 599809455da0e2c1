import { useDisclosure } from "@mantine/hooks";
import { IconEdit, IconMessages } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { Activity, useEffect, useId } from "react";
import { queryClient, reread, type AgentSummary, type Thread } from "../api";
import { ToolButton } from "../editor/toolbar/ToolButton";
import { useTopic } from "../live";
import { PromptButton } from "../threads/PromptButton";
import { keepBeside, placeOf, useShowing } from "../threads/showing";
import { lazily, Loaded, LoadingState } from "../ui";
import { Chat } from "./Chat";
import { ChatHeader } from "./ChatBeside";
import { speakerOf } from "./speaker";

const ThreadRail = lazily(
  async () => (await import("../threads/ThreadRail")).ThreadRail,
  <LoadingState />,
);

interface Props {
  /** The id of the document or the deal. */
  placeId: string;
  decide: () => Promise<Thread>;
  startNew: () => Promise<Thread>;
  /** Given when the document is an agent's, to make this a chat with that agent. */
  agent?: AgentSummary;
}

/** The chat beside a page. A document's new chat reaches all the member's tabs that have it open. */
export function ChatPanel({ placeId, decide, startNew, agent }: Props) {
  // Each opening of the page decides anew, and must not first show what an earlier one decided.
  const opening = useId();
  const queryKey = ["chat", opening];
  const query = useQuery({
    queryKey,
    queryFn: decide,
    staleTime: Infinity,
    // A closed chat follows no events.
    refetchOnMount: "always",
  });
  const thread = query.data;
  const [listing, rail] = useDisclosure();
  const navigate = useNavigate();
  const show = (shown: Thread) => queryClient.setQueryData(queryKey, shown);
  const newChat = useMutation({
    mutationFn: startNew,
    onSuccess: show,
    onSettled: rail.close,
  });
  useShowing(thread);

  useTopic("inbox", ({ type, data }) => {
    const reopen = () => void reread(queryKey);
    if (type === "snapshot" || (type === "thread.removed" && data.id === thread?.id)) reopen();
    if (type === "thread.opened" && data.documentId === placeId) show(data);
    if (type === "thread.changed" && data.id === thread?.id) {
      if (placeOf(data) === placeOf(thread)) show(data);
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
    if (placeOf(chosen) === placeId) return void show(chosen);
    const { id, documentId, dealId } = chosen;
    if (documentId) void navigate({ to: "/documents/$documentId", params: { documentId } });
    else if (dealId) void navigate({ to: "/deals/$dealId", params: { dealId } });
    else void navigate({ to: "/chats", search: { chat: id } });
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
