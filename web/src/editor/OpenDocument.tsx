import { Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconCloudOff, IconHistory, IconMarkdown } from "@tabler/icons-react";
import { Link } from "@tanstack/react-router";
import { EditorContent } from "@tiptap/react";
import type { Document } from "../api";
import { dealOf, nameOf, parentOf, scopeOf } from "../files/paths";
import { useLiveScope } from "../files/queries";
import { useFolderLabel } from "../files/scopes";
import { HistoryPanel } from "../history/HistoryPanel";
import { EmptyState, lazily, LoadingState } from "../ui";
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

const PlaybookBar = lazily(
  async () => (await import("../playbooks/editor/PlaybookBar")).PlaybookBar,
);

interface Props {
  session: Session;
  /** Missing when all that is left of it is this browser's unsent text. */
  document?: Document;
  drafting: Drafting;
  onReopen: () => void;
}

export function OpenDocument({ session, document, drafting, onReopen }: Props) {
  const loaded = useSessionState(session, ({ loaded }) => loaded);
  const ending = useSessionState(session, ({ ending }) => ending);
  const readOnly = useSessionState(session, ({ readOnly }) => readOnly);
  const offline = useSessionState(session, ({ connection }) => connection === "offline");
  const writable = Boolean(document?.canEdit) && !readOnly && !ending;
  const { editor, editable, unreadable } = useDocumentEditor(session, writable && loaded);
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
        {!hasDraft && <SaveMark session={session} editable={writable && !unreadable} />}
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
        <PlaybookBar {...{ session, document, editor, editable, showsSource }} />
      )}
      <SessionNotices session={session} unreadable={unreadable} onReopen={onReopen} />
      {showsSource && <SourceView source={source} editable={writable} />}
      {!loaded && !ending && !showsSource && <Waiting offline={offline} />}
      <div className={classes.scroller} hidden={showsSource || !loaded}>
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
