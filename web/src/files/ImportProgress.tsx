import { Box, Button, Group, Progress, Stack, Text } from "@mantine/core";
import { Dialog } from "../ui";

export interface Job {
  total: number;
  imported: number;
  failures: { path: string; reason: string }[];
  stop: AbortController;
}

export function ImportProgress({ job, onClose }: { job: Job; onClose: () => void }) {
  const { total, imported, failures } = job;
  const handled = imported + failures.length;
  const finished = handled === total;
  return (
    <Dialog onClose={onClose} title="Import" closeOnClickOutside={finished}>
      <Stack gap="sm">
        <Progress value={(handled / total) * 100} aria-label="Import progress" size="sm" />
        <Text size="sm" role="status">
          Imported {imported} of {total} {total === 1 ? "file" : "files"}
          {failures.length > 0 && `. ${failures.length} could not be imported:`}
        </Text>
        <Box mah={280} style={{ overflowY: "auto" }}>
          <Stack component="ul" gap="xs" m={0} p={0} aria-label="Files that were not imported">
            {failures.map(({ path, reason }) => (
              <Text component="li" key={path} size="sm" display="block">
                <Text inherit fw={550} style={{ overflowWrap: "anywhere" }}>
                  {path}
                </Text>
                <Text inherit c="var(--cr-danger)">
                  {reason}
                </Text>
              </Text>
            ))}
          </Stack>
        </Box>
        <Group justify="flex-end">
          <Button variant={finished ? "filled" : "default"} onClick={onClose} data-autofocus>
            {finished ? "Done" : "Stop"}
          </Button>
        </Group>
      </Stack>
    </Dialog>
  );
}
