import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { api, useMe } from "../api";
import { clearOfflineDocuments, countUnsavedCopies } from "../editor/offline";
import { Confirm, counted } from "../ui";

async function signOut() {
  await api.DELETE("/logins/current");
  await clearOfflineDocuments();
  // A fresh page leaves nothing of this member in memory.
  location.assign("/");
}

/** Signs out as soon as it is shown. If that would lose text, it asks first. */
export function SignOut({ onClose }: { onClose: () => void }) {
  const me = useMe();
  const { data: unsaved, isPending } = useQuery({
    queryKey: ["unsaved-copies", me],
    queryFn: () => countUnsavedCopies(me),
    gcTime: 0,
  });
  const { mutate } = useMutation({ mutationFn: signOut, onError: onClose });
  useEffect(() => {
    if (!isPending && !unsaved) mutate();
  }, [isPending, unsaved, mutate]);
  if (!unsaved) return null;
  return (
    <Confirm
      opened
      title="Sign out and lose edits?"
      action="Discard and sign out"
      onConfirm={mutate}
      onClose={onClose}
    >
      This browser holds edits to {counted(unsaved, "document")} that the server does not have, and
      signing out erases them. To keep them, go back and reload: you will be led to each one.
    </Confirm>
  );
}
