/** A deal's files, as one tree for each agent. An agent's name opens its default file. */
import { IconFiles } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { Link, useSearch } from "@tanstack/react-router";
import { useState, type ReactNode } from "react";
import { FileSplit } from "../agents/files/FileSplit";
import { Contents, FilesContext, type ListedFile } from "../agents/files/rows";
import { api, reread, unwrap, type Deal, type DealAgentFiles } from "../api";
import { FileDialog, type FileRequest } from "../files/FileDialog";
import { moveFocus } from "../files/FileTree";
import classes from "../files/FileTree.module.css";
import { DocumentMenuItems } from "../files/menus";
import { belowScope } from "../files/paths";
import { buildTree } from "../files/tree";
import { useTopic } from "../live";
import { AgentAvatar, EmptyState, Loaded } from "../ui";
import { dealParams } from "./queries";

export function DealFilesTab({ deal: { id }, canWrite }: { deal: Deal; canWrite: boolean }) {
  const { file } = useSearch({ from: "/app/deals/$dealId" });
  const [request, ask] = useState<FileRequest>();
  const queryKey = ["deals", "files", id];
  const query = useQuery({
    queryKey,
    queryFn: () => unwrap(api.GET("/deals/{dealId}/files", dealParams(id))),
  });
  useTopic(`files:deal/${id}`, () => void reread(queryKey));
  const itemsOf = ({ documentId: id, path }: ListedFile) => (
    <DocumentMenuItems document={{ id, path }} canWrite={canWrite} ask={ask} />
  );

  return (
    <Loaded query={query}>
      {({ agents, others }) => {
        if (agents.length + others.length === 0) {
          return (
            <EmptyState icon={IconFiles} title="No files yet">
              What agents write about this deal appears here, each in a folder of its own.
            </EmptyState>
          );
        }
        const openId = file ?? agents.find((it) => it.defaultDocumentId)?.defaultDocumentId;
        const shared = { openId: openId ?? undefined, itemsOf };
        const loose = others.map((it) => ({
          ...it,
          documentId: it.id,
          displayPath: belowScope(it.path),
        }));
        const nothing = (
          <EmptyState icon={IconFiles} title="Choose a file">
            No agent has written its default file yet.
          </EmptyState>
        );
        return (
          <FileSplit openId={shared.openId} nothing={nothing}>
            <nav aria-label="Deal’s files" className={classes.tree} onKeyDown={moveFocus}>
              {agents.map((agent) => (
                <FilesContext
                  key={agent.agentId}
                  value={{ ...shared, defaultId: agent.defaultDocumentId }}
                >
                  <AgentGroup agent={agent} />
                </FilesContext>
              ))}
              {loose.length > 0 && (
                <FilesContext value={{ ...shared, defaultId: null }}>
                  <Group name="Other files" files={loose} />
                </FilesContext>
              )}
            </nav>
            {request && <FileDialog request={request} onClose={() => ask(undefined)} />}
          </FileSplit>
        );
      }}
    </Loaded>
  );
}

function AgentGroup({ agent }: { agent: DealAgentFiles }) {
  const name = agent.name ?? "An agent that you cannot see";
  const files = agent.files.map((file) =>
    file.namespace === "outputs"
      ? file
      : { ...file, displayPath: `${file.namespace}/${file.displayPath}` },
  );
  return (
    <Group name={name} files={files} opens={agent.defaultDocumentId}>
      <AgentAvatar name={name} agentId={agent.agentId} size={16} />
    </Group>
  );
}

interface GroupProps {
  name: string;
  files: ListedFile[];
  opens?: string | null;
  children?: ReactNode;
}

function Group({ name, files, opens, children }: GroupProps) {
  const face = (
    <>
      {children}
      <span className={classes.name}>{name}</span>
    </>
  );
  return (
    <section aria-label={name}>
      <div className={classes.row} data-scope>
        {opens ? (
          <Link
            to="."
            search={{ tab: "files", file: opens }}
            activeProps={{ "aria-current": false }}
            className={classes.main}
            data-row
          >
            {face}
          </Link>
        ) : (
          <div className={classes.main}>{face}</div>
        )}
      </div>
      <Contents folder={buildTree(name, files, (file) => file.displayPath)} depth={0} />
    </section>
  );
}
