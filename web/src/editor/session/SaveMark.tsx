import { Group, Tooltip } from "@mantine/core";
import {
  IconCheck,
  IconCloudExclamation,
  IconCloudOff,
  IconCloudUp,
  IconEye,
  IconPlugConnected,
} from "@tabler/icons-react";
import classes from "../DocumentPage.module.css";
import { cannotSave, type Session, type SessionState } from "./Session";
import { useSessionState } from "./useSession";

const MARKS = {
  Connecting: { icon: IconPlugConnected, hint: "Reaching the server" },
  Offline: { icon: IconCloudOff, hint: "Edits are kept in this browser, and sent when it is back" },
  "Read only": { icon: IconEye, hint: "This tab cannot change the document" },
  "Not saved": { icon: IconCloudExclamation, hint: "Edits are kept in this browser meanwhile" },
  Saving: { icon: IconCloudUp, hint: "Waiting for the server to confirm your edits" },
  Saved: { icon: IconCheck, hint: "All your edits are on the server's disk" },
};

function markOf(state: SessionState, editable: boolean): keyof typeof MARKS {
  const { connection, unsent, typing } = state;
  if (connection === "connecting") return "Connecting";
  if (!editable) return "Read only";
  if (connection === "offline") return "Offline";
  // The server confirms each key before the next, and the mark would flicker.
  if (!unsent) return typing ? "Saving" : "Saved";
  return cannotSave(state) ? "Not saved" : "Saving";
}

export function SaveMark({ session, editable }: { session: Session; editable: boolean }) {
  const mark = useSessionState(session, (state) => markOf(state, editable));
  const { icon: Icon, hint } = MARKS[mark];
  const troubled = mark === "Offline" || mark === "Not saved";
  const colour = troubled ? "var(--cr-attention)" : "dimmed";
  return (
    <Tooltip label={hint}>
      {/* Announcing "Saving" and "Saved" at every keystroke would drown a screen reader. */}
      <Group
        role="status"
        aria-label="Save status"
        aria-live={troubled ? "polite" : "off"}
        gap={4}
        className={classes.saveMark}
        data-quiet={mark.startsWith("Sav") || undefined}
        fz="xs"
        c={colour}
        wrap="nowrap"
      >
        <Icon size={14} />
        <span>{mark}</span>
      </Group>
    </Tooltip>
  );
}
