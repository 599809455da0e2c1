import { Button } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { KeepText } from "../KeepText";
import { Notice } from "../Notice";
import { plainText } from "./plainText";
import { cannotSave, type Ending, type Session } from "./Session";
import { useSessionState } from "./useSession";

const CAUSES: Record<Ending, string> = {
  malformed: "The server could not read an edit from this tab.",
  signedOut: "You have been signed out.",
  accessLost: "Your access to this document has changed.",
  gone: "This document was deleted or moved, or you may no longer read it.",
  restored: "The server was restored from a backup.",
  tooLarge: "An edit made this document larger than the server allows.",
};

interface Props {
  session: Session;
  /** The document holds something that this tab's editor does not know. */
  unreadable: boolean;
  onReopen: () => void;
}

export function SessionNotices({ session, unreadable, onReopen }: Props) {
  const ending = useSessionState(session, ({ ending }) => ending);
  const outdated = useSessionState(session, ({ outdated }) => outdated);
  const notSaving = useSessionState(session, cannotSave);
  const recoveredText = useSessionState(session, ({ recovered }) => recovered.join("\n\n"));
  return (
    <>
      {ending === "restored" && <Notice title={CAUSES.restored}>This text is set aside.</Notice>}
      {ending && ending !== "restored" && (
        <Ended session={session} cause={CAUSES[ending]} onReopen={onReopen} />
      )}
      {(outdated || unreadable) && (
        <Notice
          title="This tab is out of date."
          actions={<Button onClick={() => location.reload()}>Reload</Button>}
        >
          It is read-only so that nothing gets lost. Reload to edit again.
        </Notice>
      )}
      {notSaving && (
        <Notice title="The server cannot save right now.">
          Your edits are kept in this browser, and will be saved when it recovers.
        </Notice>
      )}
      {recoveredText && (
        <Notice
          title="You typed in a part that someone deleted."
          actions={<KeepText name="Recovered text.txt" text={recoveredText} />}
          onClose={() => session.dismissRecovered()}
        >
          Your text is kept in History: <q>{recoveredText}</q>
        </Notice>
      )}
    </>
  );
}

interface EndedProps extends Omit<Props, "unreadable"> {
  cause: string;
}

function Ended({ session, cause, onReopen }: EndedProps) {
  const unsent = useSessionState(session, ({ unsent }) => unsent);
  const reopen = useMutation({ mutationFn: () => session.discard(), onSuccess: onReopen });
  const button = (
    <Button variant="default" onClick={() => reopen.mutate()}>
      {unsent ? "Discard" : "Reopen"}
    </Button>
  );
  const offer = unsent && (
    <KeepText name="Unsent text.txt" text={plainText(session.fragment)}>
      {button}
    </KeepText>
  );
  return (
    <Notice title={cause} actions={offer || button}>
      {unsent && "Your latest edits were not saved. Keep the text before you discard it."}
    </Notice>
  );
}
