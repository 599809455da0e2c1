import { CloseButton, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, hasCode, unwrap } from "../api";
import { Byline, Failure, MessageText } from "../chat/ChatMessage";
import { LoadingState } from "../ui";
import classes from "./RunPage.module.css";

interface Props {
  threadId: string;
  messageId: string;
  agent: string;
  onClose: () => void;
}

/** The message that a link names. It is read by itself, as it may be far back in a long thread. */
export function LinkedMessage({ threadId, messageId, agent, onClose }: Props) {
  const path = { id: threadId, messageId };
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: ["message", path],
    queryFn: () => unwrap(api.GET("/threads/{id}/messages/{messageId}", { params: { path } })),
    retry: false,
  });

  function content() {
    if (hasCode(error, "not_found")) return <Text size="sm">Not found</Text>;
    if (data) {
      return (
        <>
          <Byline agent={agent} message={data} />
          <MessageText message={data} />
        </>
      );
    }
    if (!error) return <LoadingState />;
    return (
      <Failure retrying={isFetching} onRetry={() => void refetch()}>
        Could not load this message.
      </Failure>
    );
  }

  return (
    <section aria-label="Linked message" className={classes.linked}>
      <header>
        <h2>Linked message</h2>
        <CloseButton size="sm" aria-label="Close the linked message" onClick={onClose} />
      </header>
      {content()}
    </section>
  );
}
