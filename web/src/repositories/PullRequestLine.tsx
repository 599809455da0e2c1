import { Anchor } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { StoredRecord } from "../api";
import { useTopic } from "../live";
import { TileLine } from "../ui/Lanes";
import { fullName, recordQuery, topicOf } from "./queries";
import { RecordIcon, STATE_LABELS } from "./RecordState";

interface Props {
  projectId: string;
  reported: StoredRecord;
}

/** The pull request that a run opened. The project's record of it may know a later state. */
export function PullRequestLine({ projectId, reported }: Props) {
  useTopic(topicOf(projectId));
  const record = useQuery(recordQuery(projectId, "pull_request", reported)).data ?? reported;
  return (
    <TileLine
      icon={<RecordIcon kind="pull_request" state={record.state} size={14} />}
      end={STATE_LABELS[record.state]}
    >
      <Anchor
        href={record.url}
        target="_blank"
        rel="noreferrer"
        c="inherit"
        pos="relative"
        title={`${fullName(record)} ${record.title}`}
        aria-label={`Pull request ${fullName(record)}`}
      >
        #{record.number} {record.title}
      </Anchor>
    </TileLine>
  );
}
