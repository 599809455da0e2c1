/** Links to issues and pull requests. A link holds only an identity, and the rest is its record's. */
import { Anchor } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { hasCode, isRefusal, type Linked } from "../../api";
import { useTopic } from "../../live";
import {
  fullName,
  RECORD_KINDS,
  recordQuery,
  topicOf,
  type RecordKind,
} from "../../repositories/queries";
import { RecordPicker } from "../../repositories/RecordPicker";
import { STATE_LABELS } from "../../repositories/RecordState";
import { InProject, type PickerProps } from "./pickers";
import { LinkText } from "./rows";

export function pickerOf(kind: RecordKind) {
  return function Picker({ onPick }: PickerProps) {
    return (
      <InProject onChange={onPick}>
        {(projectId) => (
          <RecordPicker
            projectId={projectId}
            kind={kind}
            onChoose={(record) => {
              if (!record) return onPick(undefined);
              const { provider, repositoryOwner, repositoryName, number } = record;
              onPick({ kind, projectId, provider, repositoryOwner, repositoryName, number });
            }}
          />
        )}
      </InProject>
    );
  };
}

export function RecordRow({ link }: { link: Extract<Linked, { kind: RecordKind }> }) {
  useTopic(topicOf(link.projectId));
  const { data, error, refetch } = useQuery(recordQuery(link.projectId, link.kind, link));
  const name = fullName(link);
  if (hasCode(error, "not_found")) return <LinkText title={name}>Not found</LinkText>;
  if (!data || isRefusal(error)) {
    return (
      <LinkText title={name}>
        {error && (
          <Anchor component="button" onClick={() => void refetch()}>
            Could not load. Try again
          </Anchor>
        )}
      </LinkText>
    );
  }
  return (
    <LinkText
      title={
        <span title={`${data.title} · ${name}`}>
          {data.title} <small>{name}</small>
        </span>
      }
    >
      <span title="As last recorded">{STATE_LABELS[data.state]}</span> ·{" "}
      <Anchor href={data.url} target="_blank" rel="noreferrer">
        Open {RECORD_KINDS[link.kind].noun}
      </Anchor>
    </LinkText>
  );
}
