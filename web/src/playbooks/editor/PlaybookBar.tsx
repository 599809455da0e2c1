/** What the ordinary editor gains when its document is a playbook. */
import { Button, Drawer, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconAlertCircle, IconCheck, IconUsers } from "@tabler/icons-react";
import type { Editor } from "@tiptap/core";
import { EditorsDialog } from "../../agents/dialogs";
import { useProject, type Document, type PlaybookStatus } from "../../api";
import { Notice } from "../../editor/Notice";
import type { Session } from "../../editor/session/Session";
import { ToolButton } from "../../editor/toolbar/ToolButton";
import { scopeOf } from "../../files/paths";
import { counted, Rows, Section } from "../../ui";
import { SourceRow } from "../SourceRow";
import { WebhookButton } from "../WebhookButton";
import { InsertMenus } from "./InsertMenus";
import classes from "./PlaybookBar.module.css";
import { useApply, useStatus, type QuotedMistake } from "./status";
import { useAnnotations } from "./useAnnotations";

interface Props {
  session: Session;
  document: Document;
  editor: Editor;
  editable: boolean;
  showsSource: boolean;
}

export function PlaybookBar({ session, document, editor, editable, showsSource }: Props) {
  const { data: status, error } = useStatus(session);
  const [showsInForce, inForce] = useDisclosure();
  const [showsEditors, editors] = useDisclosure();
  const apply = useApply(session);
  const shared = scopeOf(document.path) !== "user";
  useAnnotations(editor, status?.mistakes);

  const showMistake = () =>
    editor.view.dom.querySelector(`.${classes.mistake}`)?.scrollIntoView({ block: "center" });

  return (
    <>
      <div role="group" aria-label="Playbook" className={classes.bar}>
        {editable && !showsSource && <InsertMenus editor={editor} shared={shared} />}
        <div className={classes.state}>
          {status && status.mistakes.length > 0 && (
            <Button
              variant="subtle"
              color="gray"
              c="var(--cr-danger)"
              px={8}
              leftSection={<IconAlertCircle size={14} />}
              onClick={showMistake}
            >
              {counted(status.mistakes.length, "mistake")}
            </Button>
          )}
          {shared && <ToolButton label="Editors" icon={IconUsers} onClick={editors.open} />}
          {status && (
            <Button
              variant="subtle"
              color="gray"
              px={8}
              leftSection={!status.pending && !status.paused && <IconCheck size={14} />}
              onClick={inForce.open}
            >
              {counted(status.sources.length, "trigger")} {status.paused ? "paused" : "in force"}
            </Button>
          )}
        </div>
      </div>
      {status && (
        <div className={classes.standing} data-pending={status.pending}>
          <Text role="status" size="xs" flex={1}>
            {status.pending ? (
              "Typed changes are not in force yet."
            ) : (
              <Audience status={status} shared={shared} />
            )}
          </Text>
          {status.pending && status.canEdit && (
            <Button size="compact-sm" loading={apply.isPending} onClick={() => apply.mutate()}>
              Apply
            </Button>
          )}
        </div>
      )}
      {status?.paused && <Notice title="This playbook is paused.">{status.paused}</Notice>}
      {error && <Notice title="This playbook could not be checked.">{error.message}</Notice>}
      {showsSource && status && <MistakeList mistakes={status.mistakes} />}
      {showsEditors && (
        <EditorsDialog documentId={document.id} name="this playbook" onClose={editors.close} />
      )}
      <Drawer
        opened={showsInForce}
        onClose={inForce.close}
        position="right"
        size={520}
        title="In force"
      >
        {status && <InForce status={status} shared={shared} />}
      </Drawer>
    </>
  );
}

interface StatusProps {
  status: PlaybookStatus;
  shared: boolean;
}

function Audience({ status: { runsAs, projectId }, shared }: StatusProps) {
  const project = useProject(projectId ?? "")?.name ?? "a project that you are not in";
  const runs = shared ? "Shared runs" : "Private runs";
  const unplaced = shared ? "No project named" : runs;
  return `Runs as ${runsAs.name} · ${projectId ? `${runs} in ${project}` : unplaced}`;
}

function InForce({ status, shared }: StatusProps) {
  const { sources, stages, pending } = status;
  const empty = (
    <Text size="sm" c="dimmed" p="sm">
      Nothing fires. Insert a trigger, name an agent under it, and apply.
    </Text>
  );
  return (
    <>
      <Section
        title="Triggers"
        description={
          pending
            ? "These go on firing until the typed changes are applied."
            : "A block that gains a mistake goes on firing as it last did."
        }
      >
        <Rows empty={empty}>
          {sources.map((source) => (
            <SourceRow key={source.id} source={source}>
              <WebhookButton source={source} />
            </SourceRow>
          ))}
        </Rows>
      </Section>
      <Section title="Stages">
        <Text size="sm">{stages.join(" → ") || "None."}</Text>
      </Section>
      <Section
        title="Member and project"
        description="Set them with runs_as and project, under Properties. A deal’s triggers run in the deal’s project."
      >
        <Text size="sm">
          <Audience status={status} shared={shared} />
        </Text>
      </Section>
    </>
  );
}

/** The Markdown view is a plain text field, in which nothing can be drawn. */
function MistakeList({ mistakes }: { mistakes: QuotedMistake[] }) {
  if (mistakes.length === 0) return null;
  return (
    <ul aria-label="Mistakes" className={classes.mistakes}>
      {mistakes.map(({ line, message, quote }, index) => (
        <li key={index}>
          Line {line}: {message} <code>{quote}</code>
        </li>
      ))}
    </ul>
  );
}
