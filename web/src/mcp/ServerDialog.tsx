import { Textarea, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { api, reread } from "../api";
import { FormDialog } from "../ui";
import { mcpServersQuery } from "./queries";

interface Props {
  /** The server whose address is replaced. */
  existing?: string;
  taken?: string[];
  onClose: () => void;
}

function parseHeaders(text: string): Record<string, string> {
  const lines = text.split("\n").filter((line) => line.trim());
  return Object.fromEntries(
    lines.map((line) => {
      const colon = line.indexOf(":");
      if (colon < 0) throw new Error("Write each header as Name: value.");
      return [line.slice(0, colon), line.slice(colon + 1)];
    }),
  );
}

export function ServerDialog({ existing, taken = [], onClose }: Props) {
  const [name, setName] = useInputState(existing ?? "");
  const [url, setUrl] = useInputState("");
  const [headers, setHeaders] = useInputState("");
  const save = useMutation({
    async mutationFn() {
      if (taken.includes(name.trim().toLowerCase())) throw new Error("That name is taken.");
      const body = { url, headers: parseHeaders(headers) };
      await api.PUT("/mcp-servers/{name}", { params: { path: { name } }, body });
    },
    meta: { inlineError: true },
    onSuccess: () => reread(mcpServersQuery.queryKey).then(onClose),
  });
  return (
    <FormDialog
      title={existing ? `Change ${existing}` : "Add an MCP server"}
      action={existing ? "Save" : "Add"}
      status={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      {!existing && (
        <TextInput
          label="Name"
          description="What agents’ grants call it."
          placeholder="tickets"
          required
          data-autofocus
          value={name}
          onChange={setName}
        />
      )}
      <TextInput
        label="Address"
        description={
          existing
            ? "Give it again in full. Another address revokes all approvals of its tools."
            : "A streamable HTTP endpoint on an allowed host. Only the host is shown afterwards."
        }
        type="url"
        placeholder="https://tickets.example.com/mcp"
        required
        value={url}
        onChange={setUrl}
      />
      <Textarea
        label="Headers"
        description="One a line. They are stored encrypted, and never shown again."
        placeholder="Authorization: Bearer …"
        autosize
        minRows={2}
        spellCheck={false}
        autoComplete="off"
        value={headers}
        onChange={setHeaders}
      />
    </FormDialog>
  );
}
