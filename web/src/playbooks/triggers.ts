/** The kinds of trigger, as the forms and the menus offer them. */
import {
  IconCalendarEvent,
  IconClock,
  IconFilePencil,
  IconFlag,
  IconForms,
  IconMail,
  IconWebhook,
  type Icon,
} from "@tabler/icons-react";
import type { Trigger } from "../api";
import { localZone } from "../ui";

export type TriggerType = Trigger["type"];

export const TRIGGER_LOOKS: Record<TriggerType, { label: string; icon: Icon }> = {
  cron: { label: "On a schedule", icon: IconClock },
  "before-meeting": { label: "Before a meeting", icon: IconCalendarEvent },
  activity: { label: "A deal has a new activity", icon: IconMail },
  enter: { label: "A deal enters a stage", icon: IconFlag },
  field: { label: "A deal’s field changes", icon: IconForms },
  document: { label: "A document changes", icon: IconFilePencil },
  webhook: { label: "A webhook is called", icon: IconWebhook },
};

export const TRIGGER_TYPES = Object.keys(TRIGGER_LOOKS) as TriggerType[];

export function blankTrigger(type: TriggerType): Trigger {
  switch (type) {
    case "cron":
      return { type, schedule: "0 9 * * 1-5", timezone: localZone() };
    case "before-meeting":
      return { type, minutes: 30 };
    case "activity":
      return { type, kind: "email" };
    case "enter":
      return { type };
    case "field":
      return { type, name: "", value: null };
    case "document":
      return { type, path: "" };
    case "webhook":
      return { type, name: "" };
  }
}

export const previewIsPossible = (trigger: Trigger) => !Object.values(trigger).includes("");
