/** Where an activity came from, and what its thread is called as a chat's context. */
import {
  IconBrandLinkedin,
  IconBrandSlack,
  IconBrandWhatsapp,
  IconMail,
  IconNote,
  IconVideo,
  type Icon,
} from "@tabler/icons-react";
import type { Activity, ContextItem } from "../api";

export type Channel = Exclude<Activity["kind"], "stage" | "field">;

interface Look {
  label: string;
  icon: Icon;
  context?: ContextItem["kind"];
}

export const CHANNELS: Record<Channel, Look> = {
  note: { label: "Note", icon: IconNote },
  email: { label: "Email thread", icon: IconMail, context: "email_thread" },
  slack: { label: "Slack thread", icon: IconBrandSlack, context: "slack_thread" },
  linkedin: { label: "LinkedIn chat", icon: IconBrandLinkedin, context: "linkedin_chat" },
  whatsapp: { label: "WhatsApp chat", icon: IconBrandWhatsapp, context: "whatsapp_chat" },
  meeting: { label: "Meeting", icon: IconVideo, context: "meeting" },
};

export const CHANNEL_CHOICES = Object.entries(CHANNELS).map(([value, { label }]) => ({
  value,
  label,
}));
