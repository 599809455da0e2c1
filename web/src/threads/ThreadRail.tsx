import { ActionIcon, Box, Menu, Text, TextInput, UnstyledButton } from "@mantine/core";
import { useDebouncedValue, useInputState } from "@mantine/hooks";
import { IconDots, IconMessages, IconPencil, IconSearch, IconTrash } from "@tabler/icons-react";
import { keepPreviousData, useInfiniteQuery, useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, reread, unwrap, type Thread, type ThreadSummary } from "../api";
import { speakerOf } from "../chat/speaker";
import { moveFocus } from "../files/FileTree";
import { Item } from "../files/menus";
import { NameDialog } from "../files/NameDialog";
import { Paged, paging } from "../files/Paged";
import { useTopic } from "../live";
import { AgentAvatar, Confirm, EmptyState, TimeAgo } from "../ui";
import classes from "./Threads.module.css";

interface Props {
  openId?: string;
  onOpen: (thread: Thread) => void;
}

const titleOf = (thread: Thread) => thread.title ?? `Chat with ${speakerOf(thread)}`;

/** The member's chats, last used first. */
export function ThreadRail(props: Props) {
  const [text, setText] = useInputState("");
  const [q] = useDebouncedValue(text.trim(), 150);
  const threads = useInfiniteQuery({
    ...paging,
    queryKey: ["threads", q],
    queryFn: ({ pageParam: cursor }) =>
      unwrap(api.GET("/threads", { params: { query: { q, cursor } } })),
    placeholderData: keepPreviousData,
    staleTime: 0,
  });
  useTopic("inbox", ({ type }) => {
    if (type === "snapshot" || type.startsWith("thread.")) void reread(["threads"]);
  });

  return (
    <nav aria-label="Chats" className={classes.rail}>
      <TextInput
        type="search"
        m={10}
        aria-label="Search chats"
        placeholder="Search titles and messages"
        leftSection={<IconSearch size={14} />}
        value={text}
        onChange={setText}
      />
      <div className={classes.list} onKeyDown={moveFocus}>
        <Paged query={threads}>
          {(items) =>
            items.length === 0 ? (
              <EmptyState icon={IconMessages} title={q ? "No chat matches" : "No chats yet"}>
                {q ? "Try fewer or different words." : "A chat is listed once you write in it."}
              </EmptyState>
            ) : (
              <ul>
                {items.map((item) => (
                  <ThreadRow key={item.thread.id} {...item} {...props} />
                ))}
              </ul>
            )
          }
        </Paged>
      </div>
    </nav>
  );
}

function ThreadRow({ thread, updatedAt, openId, onOpen }: ThreadSummary & Props) {
  const [dialog, ask] = useState<"rename" | "delete">();
  const close = () => ask(undefined);
  const params = { path: { id: thread.id } };
  const remove = useMutation({ mutationFn: () => api.DELETE("/threads/{id}", { params }) });
  const title = titleOf(thread);
  return (
    <li className={classes.thread}>
      <UnstyledButton
        className={classes.open}
        aria-current={thread.id === openId}
        data-row
        onClick={() => onOpen(thread)}
      >
        <AgentAvatar agentId={thread.agentId} name={speakerOf(thread)} size={24} />
        <Box miw={0}>
          <Text size="sm" fw={500} truncate>
            {title}
          </Text>
          <Text size="xs" c="dimmed" truncate>
            {speakerOf(thread)} · <TimeAgo time={updatedAt} />
          </Text>
        </Box>
      </UnstyledButton>
      <Menu position="bottom-end" width={160}>
        <Menu.Target>
          <ActionIcon size={24} aria-label={`Actions for ${title}`}>
            <IconDots size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <Item icon={IconPencil} onClick={() => ask("rename")}>
            Rename
          </Item>
          <Item icon={IconTrash} danger onClick={() => ask("delete")}>
            Delete
          </Item>
        </Menu.Dropdown>
      </Menu>
      {dialog === "rename" && (
        <NameDialog
          title="Rename this chat"
          action="Rename"
          initial={title}
          submit={(name) => api.PATCH("/threads/{id}", { params, body: { title: name } })}
          onClose={close}
        />
      )}
      <Confirm
        opened={dialog === "delete"}
        title="Delete this chat?"
        action="Delete"
        onConfirm={remove.mutate}
        onClose={close}
      >
        The messages of “{title}” are erased for good. What it wrote in documents stays.
      </Confirm>
    </li>
  );
}
