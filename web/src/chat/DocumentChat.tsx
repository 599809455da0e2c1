import { ActionIcon, Tooltip } from "@mantine/core";
import { IconEdit } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { api, queryClient, reread, unwrap, type Thread } from "../api";
import { useTopic } from "../live";
import { Loaded } from "../ui";
import { Chat } from "./Chat";
import { ChatHeader } from "./ChatBeside";
import { speakerOf } from "./speaker";

/** The member's current chat beside a document, which is the same in all their tabs. */
export function DocumentChat({ documentId }: { documentId: string }) {
  const queryKey = ["chat", documentId];
  const open = (fresh: boolean) => unwrap(api.POST("/threads", { body: { documentId, fresh } }));
  const show = (thread: Thread) => queryClient.setQueryData(queryKey, thread);
  const thread = useQuery({ queryKey, queryFn: () => open(false), staleTime: 0 });
  const newChat = useMutation({ mutationFn: () => open(true), onSuccess: show });
  useTopic("inbox", ({ type, data }) => {
    if (type === "thread.opened" && data.documentId === documentId) show(data);
    if (type === "snapshot") void reread(queryKey);
  });
  return (
    <>
      <ChatHeader name={speakerOf(thread.data)}>
        <Tooltip label="New chat">
          <ActionIcon
            aria-label="New chat"
            loading={newChat.isPending}
            onClick={() => newChat.mutate()}
          >
            <IconEdit size={16} />
          </ActionIcon>
        </Tooltip>
      </ChatHeader>
      <Loaded query={thread}>{({ id }) => <Chat key={id} threadId={id} />}</Loaded>
    </>
  );
}
