import { Button, Group, Text, Textarea } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import type { ComponentProps } from "react";
import type { Gate } from "../api";
import type { Answer, useAnswer } from "./answer";
import { useStandingScope } from "./changes";

interface Props {
  gate: Gate;
  answer: ReturnType<typeof useAnswer>;
  inChat: boolean;
}

/** Stays disabled after a success too, as the gate is about to be shown as closed. */
function sends(
  answer: Props["answer"],
  chosen: Answer,
): Pick<ComponentProps<"button">, "disabled" | "onClick"> {
  return { disabled: answer.isPending || answer.isSuccess, onClick: () => answer.mutate(chosen) };
}

export function ApprovalButtons({ gate, answer, inChat }: Props) {
  const [note, setNote] = useInputState("");
  const text = note.trim() || undefined;
  const standing = useStandingScope(gate);
  return (
    <>
      {!inChat && (
        <Textarea
          aria-label="Note for the agent"
          placeholder="Add a note for the agent (optional)"
          mt={6}
          autosize
          value={note}
          onChange={setNote}
        />
      )}
      <Group gap={6}>
        {gate.changes.length === 0 ? (
          <Button {...sends(answer, { verb: "approve", text })}>Approve</Button>
        ) : (
          <>
            <Button {...sends(answer, { verb: "approve", text, remember: "once" })}>
              Approve once
            </Button>
            <Button
              variant="default"
              {...sends(answer, { verb: "approve", text, remember: "chat" })}
            >
              Approve for this chat
            </Button>
          </>
        )}
        {standing && (
          <Button
            variant="default"
            {...sends(answer, { verb: "approve", text, remember: "always" })}
          >
            Always approve
          </Button>
        )}
        <Button variant="default" {...sends(answer, { verb: "reject", text })}>
          Reject
        </Button>
      </Group>
      {standing && (
        <Text size="xs" c="dimmed" style={{ overflowWrap: "anywhere" }}>
          “Always” lets {standing} without asking, until you revoke it in the agent’s Connections.
        </Text>
      )}
    </>
  );
}

export function QuestionForm({ gate, answer, inChat }: Props) {
  const [text, setText] = useInputState("");
  const write = sends(answer, { verb: "answer", text: text.trim() });
  return (
    <>
      {gate.options.length > 0 && (
        <Group gap={6}>
          {gate.options.map((option, index) => (
            <Button
              key={index}
              variant="default"
              h="auto"
              py={7}
              styles={{ label: { whiteSpace: "normal" } }}
              {...sends(answer, { verb: "answer", text: option })}
            >
              {option}
            </Button>
          ))}
        </Group>
      )}
      {!inChat && (
        <>
          <Textarea
            aria-label="Your answer"
            placeholder="Write an answer"
            autosize
            minRows={2}
            value={text}
            onChange={setText}
          />
          <Group>
            <Button {...write} disabled={write.disabled || !text.trim()}>
              Send answer
            </Button>
          </Group>
        </>
      )}
    </>
  );
}
