import { Center, Paper, Stack, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";

interface Props {
  title: string;
  lead: ReactNode;
  children?: ReactNode;
}

/** The frame of the screens that are shown before sign-in. */
export function AccountCard({ title, lead, children }: Props) {
  return (
    <Center component="main" mih="100dvh" p="md" pb="14vh">
      <Stack w="100%" maw={380} gap="lg">
        <Stack align="center" gap={6} ta="center">
          <img src="/logo.svg" alt="Crewroom" width={40} height={40} />
          <Title order={1} mt="sm">
            {title}
          </Title>
          <Text c="dimmed">{lead}</Text>
        </Stack>
        {children && (
          <Paper p="lg" radius={12} withBorder>
            {children}
          </Paper>
        )}
      </Stack>
    </Center>
  );
}
