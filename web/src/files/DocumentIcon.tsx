import { IconBook2, IconFileText, IconSparkles } from "@tabler/icons-react";
import type { Document } from "../api";

const ICONS = { document: IconFileText, agent: IconSparkles, playbook: IconBook2 };

export function DocumentIcon({ document }: { document: Pick<Document, "documentType"> }) {
  const Icon = ICONS[document.documentType];
  return <Icon size={16} color="var(--cr-muted)" />;
}
