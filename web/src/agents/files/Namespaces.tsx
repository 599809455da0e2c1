/**
 * An agent's files by namespace. The folders here are a view: one of them may gather files from
 * several scopes, with or without a literal `outputs/`, so only files can be renamed or moved.
 */
import { ActionIcon, Text } from "@mantine/core";
import { IconPlus, IconSparkles } from "@tabler/icons-react";
import { useMemo, useState } from "react";
import { api, unwrap, type AgentDetail, type AgentOutputFile, type AgentOutputs } from "../../api";
import { FileDialog, type FileRequest } from "../../files/FileDialog";
import { moveFocus } from "../../files/FileTree";
import classes from "../../files/FileTree.module.css";
import { NameDialog } from "../../files/NameDialog";
import { belowScope, joinPath, scopeOf, withExtension } from "../../files/paths";
import { useFolderLabel } from "../../files/scopes";
import { buildTree } from "../../files/tree";
import { AgentLink, useOpenAgent } from "../links";
import { FileItems } from "./FileItems";
import { Contents, FilesContext } from "./rows";

interface Props {
  agent: AgentDetail;
  outputs: AgentOutputs;
  openId?: string;
}

export function Namespaces({ agent, outputs, openId }: Props) {
  const { byNamespace, touched, inConversations, defaultDocumentId } = outputs;
  const [request, ask] = useState<FileRequest>();
  const label = useFolderLabel([...inConversations.files, ...touched].map(({ path }) => path));
  const place = ({ path }: AgentOutputFile) => label(scopeOf(path));
  const unlisted = inConversations.count - inConversations.files.length;
  const itemsOf = (file: AgentOutputFile) => (
    <FileItems
      agent={agent}
      file={file}
      isDefault={file.documentId === defaultDocumentId}
      ask={ask}
    />
  );
  return (
    <FilesContext value={{ openId, defaultId: defaultDocumentId, itemsOf }}>
      <nav aria-label="Agent’s files" className={classes.tree} onKeyDown={moveFocus}>
        <div className={classes.row}>
          <AgentLink
            agentId={agent.agentId}
            tab="config"
            hash="instructions"
            className={classes.main}
            data-row
          >
            <IconSparkles size={16} color="var(--cr-muted)" />
            playbook
          </AgentLink>
        </div>
        <Namespace
          name="config"
          files={byNamespace.config}
          empty="Templates and references"
          addTo={agent.canEdit ? agent.configPath : undefined}
          agent={agent}
        />
        <Namespace
          name="memory"
          files={byNamespace.memory}
          empty="Nothing remembered"
          agent={agent}
        />
        <Namespace
          name="outputs"
          files={byNamespace.outputs}
          empty="Nothing written"
          addTo={agent.folderPath}
          agent={agent}
        />
        <Namespace
          name="In projects and deals"
          files={inConversations.files.map((it) => shownAs(it, place(it), it.relativePath))}
          note={unlisted > 0 ? `And ${unlisted.toLocaleString()} more` : undefined}
          agent={agent}
        />
        <Namespace
          name="Edited elsewhere"
          files={touched.map((it) => shownAs(it, place(it), belowScope(it.path)))}
          agent={agent}
        />
      </nav>
      {request && <FileDialog request={request} onClose={() => ask(undefined)} />}
    </FilesContext>
  );
}

/** A file from outside the agent's own folder, which cannot be its default file. */
const shownAs = (file: AgentOutputFile, place: string, path: string) => ({
  ...file,
  displayPath: `${place}/${path}`,
  relativePath: "",
});

interface NamespaceProps {
  agent: AgentDetail;
  name: string;
  files: AgentOutputFile[];
  /** What stands in for files. Without it, an empty namespace is left out. */
  empty?: string;
  note?: string;
  /** The folder that takes a new document. */
  addTo?: string;
}

function Namespace({ agent, name, files, empty, note, addTo }: NamespaceProps) {
  const [adding, setAdding] = useState(false);
  const open = useOpenAgent();
  const root = useMemo(() => buildTree(name, files, (file) => file.displayPath), [name, files]);
  if (files.length === 0 && !empty) return null;

  async function create(typed: string) {
    const body = { path: `${addTo}/${joinPath(withExtension(typed))}`, markdown: "" };
    await open(agent, (await unwrap(api.POST("/documents", { body }))).id);
  }

  const remark = files.length === 0 ? empty : note;
  return (
    <section aria-label={name}>
      <div className={classes.row} data-scope>
        <Text inherit flex={1} pl={8}>
          {name}
        </Text>
        {addTo && (
          <ActionIcon
            size={22}
            aria-label={`New document in ${name}`}
            onClick={() => setAdding(true)}
          >
            <IconPlus size={14} />
          </ActionIcon>
        )}
      </div>
      <Contents folder={root} depth={0} />
      {remark && <p className={classes.note}>{remark}</p>}
      {adding && (
        <NameDialog
          title="New document"
          action="Create"
          hint={`In the ${name} of ${agent.name}. Slashes make folders.`}
          submit={create}
          onClose={() => setAdding(false)}
        />
      )}
    </section>
  );
}
