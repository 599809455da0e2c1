/** Each kind of link is one entry here: how it is picked, and how it is shown. */
import {
  IconCircleDot,
  IconFiles,
  IconGitPullRequest,
  IconMessage,
  IconPlayerPlay,
  type Icon,
} from "@tabler/icons-react";
import type { ComponentType } from "react";
import type { Linked, TargetKind } from "../../api";
import { ConversationPicker, RunPicker, type PickerProps } from "./pickers";
import { ArtifactRow, NumberedRow, RunRow } from "./rows";

export interface Kind<Shown> {
  label: string;
  /** The label of the button that saves the link. */
  action: string;
  Icon: Icon;
  Picker?: ComponentType<PickerProps>;
  /** Only for a link that the member can read. */
  Row: ComponentType<{ link: Shown }>;
}

export const KINDS: { [K in TargetKind]: Kind<Extract<Linked, { kind: K }>> } = {
  run: { label: "Run", action: "Link run", Icon: IconPlayerPlay, Picker: RunPicker, Row: RunRow },
  conversation: {
    label: "Conversation",
    action: "Link conversation",
    Icon: IconMessage,
    Picker: ConversationPicker,
    Row: RunRow,
  },
  issue: { label: "Issue", action: "Link issue", Icon: IconCircleDot, Row: NumberedRow },
  pull_request: {
    label: "Pull request",
    action: "Link pull request",
    Icon: IconGitPullRequest,
    Row: NumberedRow,
  },
  artifact: { label: "Artifact", action: "Link capture", Icon: IconFiles, Row: ArtifactRow },
};
