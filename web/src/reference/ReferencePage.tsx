/** The API's OpenAPI description, for people. It needs no sign-in, as the description needs none. */
import { Anchor, Text, TextInput, Title } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { IconSearch } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { Problem } from "../api";
import { EmptyState, Loaded } from "../ui";
import {
  curl,
  operations,
  type Content,
  type Description,
  type Operation,
  type Schemas,
} from "./description";
import { Field, Fold, Prose } from "./Fields";
import classes from "./Reference.module.css";

const DESCRIPTION = "/api/v1/openapi.json";

async function readDescription() {
  const response = await fetch(DESCRIPTION);
  if (!response.ok) throw await Problem.from(response);
  return (await response.json()) as Description;
}

export function ReferencePage() {
  const query = useQuery({
    queryKey: ["reference"],
    queryFn: readDescription,
    staleTime: Infinity,
  });
  return <Loaded query={query}>{(description) => <Reference description={description} />}</Loaded>;
}

function Reference({ description }: { description: Description }) {
  const [filter, setFilter] = useInputState("");
  // The browser looked for the fragment before there was anything to find.
  useEffect(() => document.getElementById(location.hash.slice(1))?.scrollIntoView(), []);
  const words = filter.toLowerCase().split(" ");
  const shown = operations(description).filter(({ method, address, summary }) =>
    words.every((word) => `${method} ${address} ${summary}`.toLowerCase().includes(word)),
  );
  const tags = [...new Set(shown.map(({ tags }) => tags[0]))].sort();
  return (
    <div className={classes.page}>
      <nav aria-label="Resources">
        <a href="/">
          <img src="/logo.svg" alt="Crewroom" width={24} height={24} />
        </a>
        {tags.map((tag) => (
          <a key={tag} href={`#${tag}`}>
            {tag}
          </a>
        ))}
      </nav>
      <main>
        <Title order={1}>API reference</Title>
        <Text size="sm" c="dimmed" mt={6} mb="md">
          Crewroom {description.info.version}, from{" "}
          <Anchor inherit href={DESCRIPTION}>
            openapi.json
          </Anchor>
          . Make a token in{" "}
          <Anchor inherit href="/settings/tokens">
            Settings
          </Anchor>
          . Every refusal has a stable <code>code</code>, and means that nothing was changed.
        </Text>
        <TextInput
          type="search"
          aria-label="Filter routes"
          placeholder="Filter routes"
          leftSection={<IconSearch size={16} />}
          value={filter}
          onChange={setFilter}
        />
        {tags.length === 0 && <EmptyState icon={IconSearch} title="No route matches" />}
        {tags.map((tag) => (
          <section key={tag} id={tag} aria-label={tag}>
            <Title order={2} size="h3">
              {tag}
            </Title>
            <div className={classes.routes}>
              {shown
                .filter(({ tags }) => tags[0] === tag)
                .map((it) => (
                  <Route key={it.operationId} operation={it} all={description.components.schemas} />
                ))}
            </div>
          </section>
        ))}
      </main>
    </div>
  );
}

function Route({ operation, all }: { operation: Operation; all: Schemas }) {
  const { operationId, method, path, summary, description, parameters, requestBody, responses } =
    operation;
  const heading = (
    <>
      <span className={classes.method} data-method={method}>
        {method}
      </span>
      <code>{path}</code>
      <span className={classes.about}>
        <Prose text={summary} />
      </span>
    </>
  );
  const bodies = (content: Content = {}, startOpen: boolean) =>
    Object.entries(content).map(([kind, { schema = {} }]) => (
      <Field key={kind} name={kind} schema={schema} all={all} startOpen={startOpen} />
    ));
  return (
    <Fold id={operationId} summary={heading} startOpen={location.hash === `#${operationId}`}>
      <div className={classes.route}>
        {description && (
          <p>
            <Prose text={description} />
          </p>
        )}
        {!responses["101"] && <pre tabIndex={0}>{curl(operation, all, location.origin)}</pre>}
        {parameters.length > 0 && <h3>Parameters</h3>}
        {parameters.map(({ name, in: place, required, description, schema }) => (
          <Field
            key={name}
            name={name}
            schema={description ? { ...schema, description } : schema}
            note={`${required ? "" : "optional, "}in the ${place}`}
            all={all}
          />
        ))}
        {requestBody && <h3>Body</h3>}
        {bodies(requestBody?.content, true)}
        {Object.entries(responses).map(([status, { description, content }]) => (
          <div key={status}>
            <h3>{status === "default" ? "Any refusal" : `${status} ${description}`}</h3>
            {bodies(content, status !== "default")}
          </div>
        ))}
      </div>
    </Fold>
  );
}
