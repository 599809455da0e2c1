import { IconLock } from "@tabler/icons-react";
import { EmptyState } from "../ui";

export function LostAccess() {
  return (
    <EmptyState icon={IconLock} title="You can no longer read this run. Messages are hidden.">
      It was deleted, or you were removed from its project.
    </EmptyState>
  );
}
