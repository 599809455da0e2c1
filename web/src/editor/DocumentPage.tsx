import { Button } from "@mantine/core";
import { IconFileOff } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { useEffect, useReducer, type ComponentProps, type ReactNode } from "react";
import { isRefusal, meQuery, queryClient } from "../api";
import { documentQuery } from "../files/queries";
import { useTopic } from "../live";
import { EmptyState, ErrorState, LoadingState } from "../ui";
import { DocumentHeader, Embedding } from "./DocumentHeader";
import classes from "./DocumentPage.module.css";
import { OpenDocument } from "./OpenDocument";
import { useSession, useSessionState } from "./session/useSession";
import { useDraft } from "./source/useDraft";

export function DocumentPage({ documentId }: { documentId: string }) {
  const { data, error, isFetched, refetch } = useQuery(documentQuery(documentId));
  const [attempt, reopen] = useReducer((count: number) => count + 1, 0);
  const drafting = useDraft();
  useTopic("inbox", ({ type }) => type === "projects.changed" && void refetch());

  if (!data && !isFetched)
    return (
      <Blank>
        <LoadingState />
      </Blank>
    );
  if (!data && error && !isRefusal(error)) {
    return (
      <Blank>
        <ErrorState error={error} onRetry={() => void refetch()} />
      </Blank>
    );
  }
  // Even a refused document gets a session, since this browser may hold unsent edits to it.
  // A socket's rights are fixed when it joins, so a new role needs a new session.
  const document = error && isRefusal(error) ? undefined : data;
  return (
    <WithSession
      key={`${attempt} ${data?.canEdit}`}
      documentId={documentId}
      document={document}
      drafting={drafting}
      onReopen={reopen}
    />
  );
}

interface EmbeddedProps {
  documentId: string;
  title?: string;
  /** It scrolls with the page around it, and not by itself. */
  inline?: boolean;
}

export function EmbeddedDocument({ documentId, title, inline }: EmbeddedProps) {
  return (
    <Embedding value={{ title }}>
      <div className={inline ? classes.inline : classes.pane}>
        <DocumentPage documentId={documentId} />
      </div>
    </Embedding>
  );
}

function Blank({ children }: { children: ReactNode }) {
  return (
    <>
      <DocumentHeader title="Document" />
      {children}
    </>
  );
}

type Props = Omit<ComponentProps<typeof OpenDocument>, "session">;

function WithSession({ documentId, ...props }: Props & { documentId: string }) {
  const session = useSession(documentId);
  return session ? (
    <Joined session={session} {...props} />
  ) : (
    <Blank>
      <LoadingState />
    </Blank>
  );
}

function Joined(props: ComponentProps<typeof OpenDocument>) {
  const { session, document, drafting } = props;
  const ending = useSessionState(session, ({ ending }) => ending);
  const exists = document !== undefined && ending !== "gone";
  const hasText = useSessionState(session, ({ unsent }) => exists || unsent);
  useEffect(() => {
    if (!ending) return;
    const aboutLogin = ending === "signedOut" || ending === "restored";
    const affected = aboutLogin ? meQuery : documentQuery(session.documentId);
    void queryClient.invalidateQueries({ queryKey: affected.queryKey });
  }, [ending, session]);

  if (hasText || drafting.draft) return <OpenDocument {...props} />;
  const trash = (
    <Button variant="default" component={Link} to="/trash">
      Look in the trash
    </Button>
  );
  return (
    <Blank>
      <EmptyState icon={IconFileOff} title="This document is not here" action={trash}>
        It was deleted or moved, or it is not shared with you.
      </EmptyState>
    </Blank>
  );
}
