import { NativeSelect } from "@mantine/core";
import { IconChartBar } from "@tabler/icons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap } from "../api";
import { EmptyState, Loaded, localZone, Rows, Section } from "../ui";
import { DayChart, type Series } from "./DayChart";

const OUTCOMES: Series[] = [
  { field: "completed", label: "Done", colour: "success" },
  { field: "failed", label: "Failed", colour: "danger" },
  { field: "indeterminate", label: "Unknown", colour: "attention" },
  { field: "cancelled", label: "Cancelled", colour: "muted" },
  { field: "open", label: "Open", colour: "accent" },
];
const TOKENS: Series[] = [{ field: "tokens", label: "Tokens", colour: "accent" }];

const PERIODS = [7, 30, 90].map((days) => ({ value: String(days), label: `Last ${days} days` }));

type Subject = { projectId: string } | { agentId: string };

function readDays(path: Subject, days: number) {
  const query = { days, timeZone: localZone() };
  return unwrap(
    "agentId" in path
      ? api.GET("/agents/{agentId}/run-days", { params: { path, query } })
      : api.GET("/projects/{projectId}/run-days", { params: { path, query } }),
  );
}

/** Runs by outcome, and their tokens, day by day. The page watches the topic that keeps them current. */
export function RunCharts({ of, height }: { of: Subject; height: number }) {
  const [period, setPeriod] = useState("30");
  const query = useQuery({
    queryKey: ["run-days", of, period],
    queryFn: () => readDays(of, Number(period)),
    placeholderData: keepPreviousData,
    staleTime: 0,
  });
  const periods = (
    <NativeSelect
      aria-label="Period"
      size="xs"
      data={PERIODS}
      value={period}
      onChange={({ target }) => setPeriod(target.value)}
    />
  );
  const empty = (
    <EmptyState icon={IconChartBar} title="No runs in these days">
      Start a chat, or choose a longer period.
    </EmptyState>
  );
  return (
    <Section
      title="Trends"
      description="The runs that you can see, by the day they began."
      action={periods}
    >
      <Loaded query={query}>
        {({ days }) =>
          days.some((day) => OUTCOMES.some(({ field }) => day[field] > 0)) ? (
            <>
              <DayChart title="Runs" days={days} series={OUTCOMES} height={height} />
              <DayChart title="Tokens" days={days} series={TOKENS} height={height / 1.5} />
            </>
          ) : (
            <Rows empty={empty}>{[]}</Rows>
          )
        }
      </Loaded>
    </Section>
  );
}
