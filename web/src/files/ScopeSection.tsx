import { ActionIcon, Button } from "@mantine/core";
import { IconChevronDown, IconPlus } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import classes from "./FileTree.module.css";
import { readMoreOfScope, scopeQuery, useLiveScope } from "./queries";
import { Disclosure, FolderContents, FolderMenu } from "./rows";
import type { Scope } from "./scopes";
import { buildTree } from "./tree";
import { useDropTarget, useTree } from "./treeContext";
import { Unlisted } from "./Unlisted";

export function ScopeSection({ scope: { path, label, canWrite, personal } }: { scope: Scope }) {
  const { ask, isOpen } = useTree();
  const wanted = Boolean(personal) || isOpen(path);
  const query = useQuery({ ...scopeQuery(path), enabled: wanted });
  const { items: data, nextCursor } = query.data ?? {};
  useLiveScope(wanted ? path : undefined);
  const more = useMutation({ mutationFn: (cursor: string) => readMoreOfScope(path, cursor) });
  const root = useMemo(() => data && buildTree(path, data), [path, data]);
  const dropTarget = useDropTarget(path, canWrite);
  if (personal && !data?.length) return null;

  const contents = () => {
    if (root && data?.length) return <FolderContents folder={root} canWrite={canWrite} depth={0} />;
    if (root) return <p className={classes.note}>{canWrite ? "Drop files here" : "No files"}</p>;
    return <Unlisted query={query} />;
  };

  return (
    <section aria-label={label} className={classes.target} {...dropTarget}>
      <div className={classes.row} data-scope>
        <Disclosure path={path}>
          <span className={classes.name}>{label}</span>
          <IconChevronDown size={12} className={classes.chevron} />
        </Disclosure>
        <FolderMenu path={path} name={label} canWrite={canWrite} />
        {canWrite && (
          <ActionIcon
            size={22}
            aria-label={`New document in ${label}`}
            onClick={() => ask({ kind: "newDocument", entry: { path } })}
          >
            <IconPlus size={14} />
          </ActionIcon>
        )}
      </div>
      {isOpen(path) && contents()}
      {isOpen(path) && nextCursor && (
        <Button
          variant="subtle"
          color="gray"
          fullWidth
          loading={more.isPending}
          onClick={() => more.mutate(nextCursor)}
        >
          Load more files
        </Button>
      )}
    </section>
  );
}
