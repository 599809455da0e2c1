import { useEffect, useState, useSyncExternalStore } from "react";
import { useMe } from "../../api";
import { isSignedOut, offerAfterSignOut } from "../offerAfterSignOut";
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
    return () => leave(opened);
  }, [memberId, documentId]);
  return session;
}

export const useSessionState = (session: Session) =>
  useSyncExternalStore(session.subscribe, () => session.state);

function leave(session: Session) {
  // The last keystrokes may still be on their way.
  if (!isSignedOut()) return void session.settled().then(() => session.destroy());
  const discard = () => void session.discard();
  if (session.state.unsent) offerAfterSignOut(plainText(session.fragment), discard);
  else discard();
  session.destroy();
}
