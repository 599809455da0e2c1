import { Button, Code, Modal, Text } from "@mantine/core";
import { IconTerminal2 } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { api, reread, unwrap } from "../api";
import { ShownOnce } from "../settings/ShownOnce";
import { Row } from "../ui";

const COMMAND = 'crewroom gate ask "Deploy to production?"';

/** Makes a token, and shows the whole line to paste into a terminal. */
export function RingTheBell() {
  const token = useMutation({
    mutationFn: () => unwrap(api.POST("/tokens", { body: { name: "Command line" } })),
    onSuccess: () => reread(["tokens"]),
  });
  return (
    <Row
      icon={<IconTerminal2 size={18} color="var(--cr-muted)" />}
      title="Ring the bell from a script"
      detail={<Code fz={11}>{COMMAND}</Code>}
    >
      <Button variant="default" loading={token.isPending} onClick={() => token.mutate()}>
        Create a token
      </Button>
      <Modal opened={token.isSuccess} onClose={token.reset} title="Ring the bell" size={620}>
        <Text size="sm" mb="sm">
          This line waits until you answer it from the bell. It exits with 0 if you approve and 1 if
          you reject, so any script can ask before it acts. It needs no model.
        </Text>
        {token.data && (
          <ShownOnce
            label="Run this in a terminal"
            description="It holds a new token, which is not shown again. Revoke it in Settings."
            value={`CREWROOM_URL=${location.origin} CREWROOM_TOKEN=${token.data.token} ${COMMAND}`}
          />
        )}
      </Modal>
    </Row>
  );
}
