import { Button, Center, Group, Loader, Stack, Text, ThemeIcon } from "@mantine/core";
import { IconAlertTriangle, type Icon } from "@tabler/icons-react";
import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";

interface EmptyProps {
  icon: Icon;
  title: string;
  /** What to do next. */
  children?: ReactNode;
  action?: ReactNode;
}

export function EmptyState({ icon: Icon, title, children, action }: EmptyProps) {
  return (
    <Stack align="center" justify="center" gap={4} px="md" py={40} flex={1} ta="center">
      <ThemeIcon variant="default" size={40} radius={10} c="dimmed" mb={8}>
        <Icon size={20} />
      </ThemeIcon>
      <Text fw={550}>{title}</Text>
      <Text size="sm" c="dimmed" maw={360}>
        {children}
      </Text>
      {action && (
        <Group mt="sm" gap="xs" justify="center">
          {action}
        </Group>
      )}
    </Stack>
  );
}

export function ErrorState({ error, onRetry }: { error: Error; onRetry?: () => void }) {
  const retry = onRetry && (
    <Button variant="default" onClick={onRetry}>
      Try again
    </Button>
  );
  return (
    <EmptyState icon={IconAlertTriangle} title="This could not be loaded" action={retry}>
      {error.message}
    </EmptyState>
  );
}

export function LoadingState() {
  return (
    <Center flex={1} py={40} role="status" aria-label="Loading">
      <Loader color="gray" size="xs" />
    </Center>
  );
}

interface LoadedProps<T> {
  query: UseQueryResult<T>;
  children: (data: T) => ReactNode;
}

/** Shows a query's data, or that it is loading or has failed. */
export function Loaded<T>({ query, children }: LoadedProps<T>) {
  if (query.data !== undefined) return children(query.data);
  if (query.error) return <ErrorState error={query.error} onRetry={() => void query.refetch()} />;
  return <LoadingState />;
}

/** The reason that a form or an action failed, shown beside it. */
export function InlineError({ error }: { error: Error | null }) {
  if (!error) return null;
  return (
    <Text role="alert" size="sm" c="var(--cr-danger)">
      {error.message}
    </Text>
  );
}
