import { Box, Group, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { Document } from "../api";
import { TimeAgo } from "../ui";
import { DocumentIcon } from "./DocumentIcon";
import { nameOf, parentOf } from "./paths";
import { useFolderLabel } from "./scopes";

/** A document's name, place and age, as a list shows them. */
export function DocumentSummary({
  document,
  children,
}: {
  document: Document;
  children?: ReactNode;
}) {
  const label = useFolderLabel([document.path]);
  return (
    <Box flex={1} miw={0}>
      <Group gap={8} wrap="nowrap">
        <DocumentIcon document={document} />
        <Text fw={550} truncate>
          {nameOf(document.path)}
        </Text>
      </Group>
      <Box pl={24}>
        <Text size="xs" c="dimmed" truncate>
          {label(parentOf(document.path))} · {document.deletedAt && "deleted "}
          <TimeAgo time={document.deletedAt ?? document.updatedAt} />
        </Text>
        {children}
      </Box>
    </Box>
  );
}
