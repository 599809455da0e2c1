import { Button, Group, Text } from "@mantine/core";
import { useDesktopChoice } from "./desktop";

export function DesktopOffer() {
  const { offered, turn } = useDesktopChoice();
  if (!offered) return null;
  return (
    <Group gap={4} pl={6} pt={8} wrap="nowrap">
      <Text size="xs" c="dimmed" flex={1}>
        Get these as desktop notifications?
      </Text>
      <Button variant="subtle" color="gray" px={8} onClick={() => void turn(false)}>
        No thanks
      </Button>
      <Button variant="default" onClick={() => void turn(true)}>
        Turn on
      </Button>
    </Group>
  );
}
