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
import { ArtifactPicker, ArtifactRow } from "./artifacts";
import { ConversationPicker, RunPicker, type PickerProps } from "./pickers";
import { pickerOf, RecordRow } from "./records";
import { RunRow } from "./rows";

export interface Kind<Shown> {
  label: string;
  /** The label of the button that saves the link. */
  action: string;
  Icon: Icon;
  Picker: ComponentType<PickerProps>;
  /** Of the dialog, if its picker needs more room. */
  width?: number;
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
  issue: {
    label: "Issue",
    action: "Link issue",
    Icon: IconCircleDot,
    Picker: pickerOf("issue"),
    Row: RecordRow,
  },
  pull_request: {
    label: "Pull request",
    action: "Link pull request",
    Icon: IconGitPullRequest,
    Picker: pickerOf("pull_request"),
    Row: RecordRow,
  },
  artifact: {
    label: "Artifact",
    action: "Link capture",
    Icon: IconFiles,
    Picker: ArtifactPicker,
    width: 860,
    Row: ArtifactRow,
  },
};
