import { useEffect, useState, useSyncExternalStore } from "react";
import { serverEpoch, useMe } from "../../api";
import { isSignedOut, offerAfterRestore, offerAfterSignOut } from "../offerAfterSignOut";
import { plainText } from "./plainText";
import { Session, type SessionState } from "./Session";

/** Holds a session on the document while the component is mounted. */
export function useSession(documentId: string): Session | undefined {
  const { id, epoch } = useMe();
  const [session, setSession] = useState<Session>();
  useEffect(() => {
    const opened = new Session({ id, epoch }, documentId);
    // eslint-disable-next-line react-hooks/set-state-in-effect -- a socket must not open in a render
    setSession(opened);
    return () => void leave(opened);
  }, [id, epoch, documentId]);
  return session;
}

/**
 * `unsent` changes twice at each keystroke, and what is selected must not. Before any render is
 * committed, however small, React walks the whole focused text to note where the caret is.
 */
export function useSessionState<T>(session: Session, select: (state: SessionState) => T): T {
  return useSyncExternalStore(session.subscribe, () => select(session.state));
}

async function leave(session: Session) {
  // The last keystrokes may still be on their way.
  if (!isSignedOut()) return session.settled().then(() => session.destroy());
  const [text, { unsent }] = [plainText(session.fragment), session.state];
  session.destroy();
  // A restore ends logins too, and this copy may then hold text that the server has lost.
  const epoch = await serverEpoch().catch(() => undefined);
  const discard = () => void (epoch && session.discard());
  if (epoch && epoch !== session.owner.epoch) offerAfterRestore(text);
  else if (unsent) offerAfterSignOut(text, discard);
  else discard();
}
