import { Button, CopyButton, Group, Paper, TextInput } from "@mantine/core";

interface Props {
  label: string;
  description: string;
  value: string;
}

/** A secret that the server will not show again. */
export function ShownOnce({ label, description, value }: Props) {
  return (
    <Paper withBorder p="sm" mb="sm" radius={8} bg="var(--cr-subtle)">
      <Group gap="xs" align="flex-end">
        <TextInput
          key={value}
          flex={1}
          label={label}
          description={description}
          value={value}
          readOnly
          autoFocus
          onFocus={(event) => event.target.select()}
        />
        {/* Browsers withhold the clipboard on plain HTTP. The text is selected for copying by hand. */}
        {isSecureContext && (
          <CopyButton value={value}>
            {({ copied, copy }) => (
              <Button variant="default" size="sm" onClick={copy}>
                {copied ? "Copied" : "Copy"}
              </Button>
            )}
          </CopyButton>
        )}
      </Group>
    </Paper>
  );
}
