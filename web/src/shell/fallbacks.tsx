import { Button } from "@mantine/core";
import { IconCompass } from "@tabler/icons-react";
import { Link, type ErrorComponentProps } from "@tanstack/react-router";
import { EmptyState, ErrorState, PageHeader } from "../ui";

export function NotFoundPage() {
  return (
    <>
      <PageHeader title="Not found" />
      <EmptyState
        icon={IconCompass}
        title="There is no page here"
        action={
          <Button component={Link} to="/overview" variant="default">
            Go to Overview
          </Button>
        }
      >
        Check the address, or start again from Overview.
      </EmptyState>
    </>
  );
}

/** A reload also cures the commonest cause: a page's script was replaced by a server upgrade. */
export function CrashPage({ error }: ErrorComponentProps) {
  return (
    <>
      <PageHeader title="Something went wrong" />
      <ErrorState error={error as Error} onRetry={() => location.reload()} />
    </>
  );
}
