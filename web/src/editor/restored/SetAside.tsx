import { Button, Modal, Paper, Stack, Text } from "@mantine/core";
import { useDisclosure, useSet } from "@mantine/hooks";
import { nameOf } from "../../files/paths";
import { KeepText } from "../KeepText";
import { removeCopy } from "../offline";
import type { NewerText } from "./newerTexts";

/** Closing it keeps the texts, and they are offered again at the next visit. */
export function SetAside({ texts }: { texts: NewerText[] }) {
  const [opened, { close }] = useDisclosure(true);
  const discarded = useSet<string>();
  const left = texts.filter(({ name }) => !discarded.has(name));
  return (
    <Modal opened={opened && left.length > 0} onClose={close} title="Text set aside" size="lg">
      <Stack gap="sm">
        <Text size="sm" c="dimmed">
          The server was restored from a backup, and this browser has newer text. None of it was
          uploaded. Copy back what you want to keep.
        </Text>
        {left.map(({ name, path, text }) => {
          const title = path ? nameOf(path) : "A document that is not in the backup";
          const discard = () => void removeCopy(name).then(() => discarded.add(name));
          return (
            <Paper key={name} component="section" aria-label={title} withBorder p="sm">
              <Text size="sm" fw={500} truncate>
                {title}
              </Text>
              <Text size="sm" c="dimmed" lineClamp={2} mb="xs">
                {text.slice(0, 400)}
              </Text>
              <KeepText name={path ? `${title}.txt` : "Text set aside.txt"} text={text}>
                <Button variant="default" onClick={discard}>
                  Discard
                </Button>
              </KeepText>
            </Paper>
          );
        })}
      </Stack>
    </Modal>
  );
}
