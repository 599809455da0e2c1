import { Drawer, NativeSelect } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation, useQuery } from "@tanstack/react-query";
import { api, unwrap, type Task } from "../api";
import { Chat } from "../chat/Chat";
import { speakerOf } from "../chat/speaker";
import { failureOf, FormDialog, useReturnFocus } from "../ui";

/** Asks which chat, and then opens that chat over the Board, with the task in its context. */
export function AttachToChat({ task, onClose }: { task: Task; onClose: () => void }) {
  useReturnFocus();
  const [chosen, setChosen] = useInputState("");
  const recent = useQuery({
    queryKey: ["recent-chats"],
    queryFn: () => unwrap(api.GET("/threads", { params: { query: { pageSize: 30 } } })),
    staleTime: 0,
  });
  const attach = useMutation({
    async mutationFn() {
      const id = chosen || (await unwrap(api.POST("/threads", { body: { fresh: true } }))).id;
      const path = { id, kind: "task", itemId: task.id } as const;
      return unwrap(api.PUT("/threads/{id}/context/{kind}/{itemId}", { params: { path } }));
    },
    meta: { inlineError: true },
  });

  if (attach.data) {
    return (
      <Drawer
        opened
        onClose={onClose}
        position="right"
        size={480}
        title={`Chat with ${speakerOf(attach.data)}`}
        styles={{
          content: { display: "flex", flexDirection: "column" },
          body: { display: "flex", flex: 1, flexDirection: "column", minHeight: 0, padding: 0 },
        }}
      >
        <Chat threadId={attach.data.id} />
      </Drawer>
    );
  }
  const chats = (recent.data?.items ?? []).map(({ thread }) => ({
    value: thread.id,
    label: thread.title ?? speakerOf(thread),
  }));
  return (
    <FormDialog
      title="Attach to a chat"
      action="Attach"
      status={attach}
      onSubmit={attach.mutate}
      onClose={onClose}
    >
      <NativeSelect
        label="Chat"
        error={failureOf(recent)}
        description={`The agent reads “${task.title}”, with its notes and subtasks, on every turn.`}
        data-autofocus
        data={[{ value: "", label: "A new chat" }, ...chats]}
        value={chosen}
        onChange={setChosen}
      />
    </FormDialog>
  );
}
