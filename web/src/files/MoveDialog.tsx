import { Alert, Autocomplete, NativeSelect } from "@mantine/core";
import { IconHistoryOff } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { failureOf, FormDialog } from "../ui";
import { useMove } from "./mutations";
import { belowScope, dealOf, isWithin, joinPath, nameOf, parentOf, scopeOf } from "./paths";
import { scopeQuery } from "./queries";
import { useFolderLabel, useScopes, type Scope } from "./scopes";
import { buildTree, folderPaths, type Entry } from "./tree";

interface Props {
  entry: Entry;
  /** The folder to suggest. */
  into?: string;
  onClose: () => void;
}

export function MoveDialog({ entry, into = parentOf(entry.path), onClose }: Props) {
  const [scope, setScope] = useState(scopeOf(into));
  const [folder, setFolder] = useState(belowScope(into));
  const move = useMove();
  const places: Pick<Scope, "path" | "label">[] = useScopes().filter(
    ({ path, canWrite, personal }) => path === scopeOf(into) || (canWrite && !personal),
  );
  const label = useFolderLabel([into]);
  if (dealOf(into)) places.push({ path: scopeOf(into), label: label(scopeOf(into)) });
  const listed = useQuery(scopeQuery(scope));
  const folders = folderPaths(buildTree(scope, listed.data?.items ?? [])).filter(
    (path) => !isWithin(path, entry.path),
  );
  const target = `${joinPath(scope, folder)}/${nameOf(entry.path)}`;
  const request = useMutation({
    mutationFn: () => move(entry, target),
    onSuccess: onClose,
    meta: { inlineError: true },
  });

  return (
    <FormDialog
      title={`Move ${nameOf(entry.path)}`}
      action="Move"
      status={request}
      onSubmit={() => request.mutate()}
      onClose={onClose}
    >
      <NativeSelect
        label="Place"
        data={places.map(({ path, label }) => ({ value: path, label }))}
        value={scope}
        onChange={(event) => setScope(event.currentTarget.value)}
        data-autofocus
      />
      <Autocomplete
        label="Folder"
        description="Pick one, or type a new one. Leave it empty for the top level."
        data={folders.map(belowScope)}
        limit={50}
        error={failureOf(listed)}
        value={folder}
        onChange={setFolder}
      />
      {scope !== scopeOf(entry.path) && (
        <Alert color="yellow" p="sm" icon={<IconHistoryOff size={18} />}>
          History stays behind, and links to the old place stop working. Who can read the text
          changes with the place.
        </Alert>
      )}
    </FormDialog>
  );
}
