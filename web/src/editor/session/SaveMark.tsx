import { Group, Tooltip } from "@mantine/core";
import {
  IconCheck,
  IconCloudOff,
  IconCloudUp,
  IconEye,
  IconPlugConnected,
} from "@tabler/icons-react";
import classes from "../DocumentPage.module.css";
import type { SessionState } from "./Session";

const MARKS = {
  Connecting: { icon: IconPlugConnected, hint: "Reaching the server" },
  Offline: { icon: IconCloudOff, hint: "Edits are kept in this browser, and sent when it is back" },
  "Read only": { icon: IconEye, hint: "This tab cannot change the document" },
  Saving: { icon: IconCloudUp, hint: "Waiting for the server to confirm your edits" },
  Saved: { icon: IconCheck, hint: "All your edits are on the server's disk" },
};

function markOf({ connection, unsent }: SessionState, editable: boolean): keyof typeof MARKS {
  if (connection === "connecting") return "Connecting";
  if (!editable) return "Read only";
  if (connection === "offline") return "Offline";
  return unsent ? "Saving" : "Saved";
}

export function SaveMark({ state, editable }: { state: SessionState; editable: boolean }) {
  const mark = markOf(state, editable);
  const { icon: Icon, hint } = MARKS[mark];
  const colour = mark === "Offline" ? "var(--cr-attention)" : "dimmed";
  return (
    <Tooltip label={hint}>
      {/* Announcing "Saving" and "Saved" at every keystroke would drown a screen reader. */}
      <Group
        role="status"
        aria-label="Save status"
        aria-live={mark === "Offline" ? "polite" : "off"}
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
