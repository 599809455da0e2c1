import { ActionIcon, Button, Textarea } from "@mantine/core";
import { IconArrowUp, IconPlayerStopFilled } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useLocation } from "@tanstack/react-router";
import { useRef, useState, type KeyboardEvent, type ReactNode, type SyntheticEvent } from "react";
import type { Thread } from "../api";
import { ContextChips } from "../context/ContextChips";
import { useMentions } from "../context/useMentions";
import { InlineError } from "../ui";
import classes from "./Composer.module.css";

interface Props {
  /** Given once there is a thread, to show its context and to add to it with `@`. */
  thread?: Thread;
  placeholder: string;
  minRows?: number;
  firstDraft?: string;
  onSend: (text: string) => Promise<unknown>;
  onType?: (draft: string) => void;
  /** Given while there is a turn to stop. */
  onStop?: () => void;
  /** Choices that go with the message. */
  children?: ReactNode;
}

/** The draft stays until the server has taken it, so a failed send loses nothing. */
export function Composer(props: Props) {
  const { thread, placeholder, minRows = 1, onSend, onType, onStop, children } = props;
  const [draft, setDraft] = useState(props.firstDraft ?? "");
  const toChat = useLocation({ select: ({ state }) => state.toChat });
  const field = useRef<HTMLTextAreaElement>(null);
  const mentions = useMentions(thread, field, setDraft);
  const send = useMutation({
    mutationFn: (sent: string) => onSend(sent.trim()),
    // A message waits for the mentions in it to be attached.
    scope: thread && { id: thread.id },
    meta: { inlineError: true },
    // Whatever was typed while the message was on its way is the start of the next one.
    onSuccess: (_, sent) =>
      setDraft((now) => (now.startsWith(sent) ? now.slice(sent.length) : now)),
  });
  const ready = draft.trim() !== "" && !send.isPending;

  function submit(event: SyntheticEvent) {
    event.preventDefault();
    if (ready) send.mutate(draft);
  }

  function onKeyDown(event: KeyboardEvent) {
    mentions.onKeyDown(event);
    if (event.defaultPrevented) return;
    if (event.key === "Enter" && !event.shiftKey && !event.nativeEvent.isComposing) submit(event);
  }

  return (
    <form className={classes.composer} onSubmit={submit}>
      {thread && <ContextChips thread={thread} />}
      {mentions.list}
      <Textarea
        ref={field}
        aria-label="Message"
        data-autofocus
        autoFocus={toChat}
        variant="unstyled"
        classNames={{ input: classes.input }}
        autosize
        minRows={minRows}
        maxRows={10}
        placeholder={placeholder}
        value={draft}
        onChange={({ target }) => {
          setDraft(target.value);
          onType?.(target.value);
        }}
        onKeyDown={onKeyDown}
        {...mentions.fieldProps}
      />
      <InlineError error={send.error} />
      <div className={classes.controls}>
        <div className={classes.choices}>
          {children}
          {thread && <span className={classes.hint}>@ adds a file, agent or deal</span>}
        </div>
        {onStop && (
          <Button
            variant="default"
            h={28}
            px={10}
            leftSection={<IconPlayerStopFilled size={12} />}
            onClick={onStop}
          >
            Stop
          </Button>
        )}
        <ActionIcon
          type="submit"
          aria-label="Send"
          variant="filled"
          color="brand"
          disabled={!ready}
        >
          <IconArrowUp size={16} />
        </ActionIcon>
      </div>
    </form>
  );
}
