import { Button } from "@mantine/core";
import { IconMessages, IconPlus } from "@tabler/icons-react";
import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import { Chat } from "../chat/Chat";
import { useThread, useTopic } from "../live";
import { EmptyState, PageHeader } from "../ui";
import { PromptButton } from "./PromptButton";
import { useShowing } from "./showing";
import { ThreadRail } from "./ThreadRail";
import classes from "./Threads.module.css";

/** Every chat of the member's, with the chosen one at full width. */
export function ChatsPage() {
  const { chat } = useSearch({ from: "/app/chats" });
  const navigate = useNavigate();
  const open = (id?: string) => void navigate({ to: "/chats", search: { chat: id } });
  useTopic("inbox", ({ type, data }) => type === "thread.removed" && data.id === chat && open());
  return (
    <>
      <PageHeader title="Chats">
        {chat ? (
          <>
            <Button variant="default" className={classes.back} onClick={() => open()}>
              All chats
            </Button>
            <PromptButton threadId={chat} />
          </>
        ) : (
          <Button
            variant="default"
            component={Link}
            to="/assistant"
            leftSection={<IconPlus size={14} />}
          >
            New chat
          </Button>
        )}
      </PageHeader>
      <div className={classes.page} data-open={Boolean(chat)}>
        <div className={classes.side}>
          <ThreadRail openId={chat} onOpen={({ id }) => open(id)} />
        </div>
        <div className={classes.chat}>
          {chat ? (
            <Chosen key={chat} threadId={chat} />
          ) : (
            <EmptyState icon={IconMessages} title="Choose a chat">
              Your chats with agents, documents and deals are all here.
            </EmptyState>
          )}
        </div>
      </div>
    </>
  );
}

function Chosen({ threadId }: { threadId: string }) {
  useShowing(useThread(threadId).state?.thread);
  return <Chat threadId={threadId} />;
}
