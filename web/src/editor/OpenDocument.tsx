import { Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconCloudOff, IconHistory, IconMarkdown } from "@tabler/icons-react";
import { Link } from "@tanstack/react-router";
import { EditorContent } from "@tiptap/react";
import { lazy, Suspense } from "react";
import type { Document } from "../api";
import { dealOf, nameOf, parentOf, scopeOf } from "../files/paths";
import { useLiveScope } from "../files/queries";
import { useFolderLabel } from "../files/scopes";
import { HistoryPanel } from "../history/HistoryPanel";
import { EmptyState, LoadingState } from "../ui";
import { DocumentHeader } from "./DocumentHeader";
import { DocumentMenu } from "./DocumentMenu";
import classes from "./DocumentPage.module.css";
import { Properties } from "./header/Properties";
import { WhoIsHere } from "./presence/WhoIsHere";
import { SaveMark } from "./session/SaveMark";
import type { Session } from "./session/Session";
import { SessionNotices } from "./session/SessionNotices";
import { useSessionState } from "./session/useSession";
import { SourceView } from "./source/SourceView";
import type { Drafting } from "./source/useDraft";
import { useSource } from "./source/useSource";
import { Toolbar } from "./toolbar/Toolbar";
import { ToolButton } from "./toolbar/ToolButton";
import { useDocumentEditor } from "./useDocumentEditor";

const PlaybookBar = lazy(async () => ({
  default: (await import("../playbooks/editor/PlaybookBar")).PlaybookBar,
}));

interface Props {
  session: Session;
  /** Missing when all that is left of it is this browser's unsent text. */
  document?: Document;
  drafting: Drafting;
  onReopen: () => void;
}

export function OpenDocument({ session, document, drafting, onReopen }: Props) {
  const state = useSessionState(session);
  const writable = Boolean(document?.canEdit) && !state.readOnly && !state.ending;
  const { editor, editable, unreadable } = useDocumentEditor(session, writable && state.loaded);
  const hasDraft = drafting.draft !== undefined;
  const [showsSource, sourceView] = useDisclosure(hasDraft);
  const [showsHistory, history] = useDisclosure();
  const source = useSource(session, showsSource, drafting);
  // On a phone the tree, which also watches, is not mounted.
  useLiveScope(document && scopeOf(document.path));

  return (
    <>
      <DocumentHeader title={document ? <Title path={document.path} /> : "Unsent text"}>
        <WhoIsHere awareness={session.awareness} />
        {!hasDraft && <SaveMark state={state} editable={writable && !unreadable} />}
        {document && (
          <>
            <ToolButton
              label="Show Markdown"
              icon={IconMarkdown}
              active={showsSource}
              disabled={hasDraft}
              onClick={sourceView.toggle}
            />
            <ToolButton label="History" icon={IconHistory} onClick={history.open} />
            <DocumentMenu document={document} />
            <HistoryPanel document={document} opened={showsHistory} onClose={history.close} />
          </>
        )}
      </DocumentHeader>
      {editable && !showsSource && <Toolbar editor={editor} />}
      {document?.documentType === "playbook" && (
        <Suspense>
          <PlaybookBar {...{ session, document, editor, editable, showsSource }} />
        </Suspense>
      )}
      <SessionNotices session={session} unreadable={unreadable} onReopen={onReopen} />
      {showsSource && <SourceView source={source} editable={writable} />}
      {!state.loaded && !state.ending && !showsSource && (
        <Waiting offline={state.connection === "offline"} />
      )}
      <div className={classes.scroller} hidden={showsSource || !state.loaded}>
        <div className={classes.column}>
          <Properties editor={editor} fragment={session.fragment} editable={editable} />
          <EditorContent editor={editor} />
        </div>
      </div>
    </>
  );
}

function Title({ path }: { path: string }) {
  const label = useFolderLabel([path]);
  const dealId = dealOf(path);
  const place = label(parentOf(path));
  return (
    <span className={classes.title}>
      <Text span inherit fw={400} c="dimmed" visibleFrom="md" truncate className={classes.place}>
        {dealId ? (
          <Link to="/deals/$dealId" params={{ dealId }} search={{ tab: "files" }}>
            {place}
          </Link>
        ) : (
          place
        )}
      </Text>
      <Text span inherit truncate>
        {nameOf(path)}
      </Text>
    </span>
  );
}

function Waiting({ offline }: { offline: boolean }) {
  if (!offline) return <LoadingState />;
  return (
    <EmptyState icon={IconCloudOff} title="The server cannot be reached">
      This browser has no copy of the document. It opens as soon as the server is back.
    </EmptyState>
  );
}
