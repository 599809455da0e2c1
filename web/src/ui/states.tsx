import {
  Anchor,
  Button,
  Center,
  Group,
  Loader,
  Text,
  ThemeIcon,
  type TextProps,
} from "@mantine/core";
import { IconAlertTriangle, type Icon } from "@tabler/icons-react";
import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import classes from "./states.module.css";

interface EmptyProps {
  icon: Icon;
  title: string;
  /** What to do next. */
  children?: ReactNode;
  action?: ReactNode;
}

export function EmptyState({ icon: Icon, title, children, action }: EmptyProps) {
  return (
    <div className={classes.empty}>
      <ThemeIcon variant="default" size="var(--icon-size)" radius={10} c="dimmed">
        <Icon size="50%" />
      </ThemeIcon>
      <div className={classes.words}>
        <Text fw={550} fz="inherit">
          {title}
        </Text>
        <Text size="sm" c="dimmed">
          {children}
        </Text>
      </div>
      {action && (
        <Group gap="xs" justify="center">
          {action}
        </Group>
      )}
    </div>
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

export type Attempt = Pick<UseQueryResult, "data" | "error"> & { refetch: () => unknown };

/** Why a short list, such as a field's choices, is missing, with a way to ask again. */
export function failureOf(...queries: Attempt[]): ReactNode {
  const failed = queries.filter(({ data, error }) => error && data === undefined);
  if (failed.length === 0) return undefined;
  return (
    <>
      {failed[0]?.error?.message}{" "}
      <Anchor component="button" type="button" onClick={() => failed.forEach((it) => it.refetch())}>
        Try again
      </Anchor>
    </>
  );
}

function Alert(props: TextProps & { children: ReactNode }) {
  if (!props.children) return null;
  return <Text role="alert" size="sm" c="var(--cr-danger)" {...props} />;
}

/** The reason that a form or an action failed, shown beside it. */
export function InlineError({ error }: { error: Error | null }) {
  return <Alert>{error?.message}</Alert>;
}

interface FailureProps extends TextProps {
  of: Attempt;
  /** Says what is missing, where the place alone does not. */
  lead?: string;
}

/** Why a small part of a page is missing, with a way to ask again. */
export function InlineFailure({ of, lead, ...spacing }: FailureProps) {
  const failure = failureOf(of);
  return (
    <Alert {...spacing}>
      {failure && (
        <>
          {lead} {failure}
        </>
      )}
    </Alert>
  );
}
