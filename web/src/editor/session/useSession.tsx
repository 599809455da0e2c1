import { Stack } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { useEffect, useState, useSyncExternalStore } from "react";
import { meQuery, queryClient, useMe } from "../../api";
import { KeepText } from "../KeepText";
import { plainText } from "./plainText";
import { Session } from "./Session";

/** Holds a session on the document while the component is mounted. */
export function useSession(documentId: string): Session | undefined {
  const memberId = useMe().id;
  const [session, setSession] = useState<Session>();
  useEffect(() => {
    const opened = new Session(memberId, documentId);
    // eslint-disable-next-line react-hooks/set-state-in-effect -- a socket must not open in a render
    setSession(opened);
    return () => {
      if (queryClient.getQueryData(meQuery.queryKey)) return opened.destroy();
      // The page is giving way to the sign-in screen, so the offer must outlive it.
      if (opened.state.unsent) offerAfterSignOut(opened);
      else void opened.discard();
      opened.destroy();
    };
  }, [memberId, documentId]);
  return session;
}

export const useSessionState = (session: Session) =>
  useSyncExternalStore(session.subscribe, () => session.state);

function offerAfterSignOut(session: Session) {
  notifications.show({
    color: "yellow",
    autoClose: false,
    title: "You were signed out with unsent edits",
    message: (
      <Stack gap="xs">
        Keep the text before you close this.
        <KeepText name="Unsent text.txt" text={plainText(session.fragment)} />
      </Stack>
    ),
    onClose: () => void session.discard(),
  });
}
