import { Text, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconSearch, IconZoomQuestion } from "@tabler/icons-react";
import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import { useState } from "react";
import { api, unwrap, type SearchHit } from "../api";
import { EmptyState, PageBody, PageHeader } from "../ui";
import classes from "./DocumentList.module.css";
import { DocumentSummary } from "./DocumentSummary";
import { Paged, paging } from "./Paged";

export function SearchPage() {
  const navigate = useNavigate();
  // The field keeps its own text: the router answers too late to hold a caret in place.
  const [text, setText] = useState(useSearch({ strict: false }).q ?? "");
  const [words] = useDebouncedValue(text.trim(), 150);

  return (
    <>
      <PageHeader title="Search" />
      <PageBody>
        <TextInput
          type="search"
          size="md"
          mb="md"
          aria-label="Search documents"
          placeholder="Search documents"
          leftSection={<IconSearch size={16} />}
          autoFocus
          value={text}
          onChange={({ currentTarget: { value } }) => {
            setText(value);
            void navigate({ to: "/search", search: { q: value }, replace: true });
          }}
        />
        {words ? (
          <Results words={words} />
        ) : (
          <EmptyState icon={IconSearch} title="Find a document">
            Search looks through the text of every document that you can read.
          </EmptyState>
        )}
      </PageBody>
    </>
  );
}

function Results({ words }: { words: string }) {
  const results = useInfiniteQuery({
    ...paging,
    queryKey: ["search", words],
    queryFn: ({ pageParam: cursor }) =>
      unwrap(api.GET("/search", { params: { query: { q: words, cursor } } })),
    placeholderData: keepPreviousData,
    staleTime: 0,
  });
  return (
    <Paged query={results}>
      {(hits) =>
        hits.length === 0 ? (
          <EmptyState icon={IconZoomQuestion} title="Nothing matches">
            Try fewer or different words.
          </EmptyState>
        ) : (
          <ul className={classes.list} aria-label="Results">
            {hits.map((hit) => (
              <Result key={hit.document.id} hit={hit} />
            ))}
          </ul>
        )
      }
    </Paged>
  );
}

function Result({ hit: { document, snippet } }: { hit: SearchHit }) {
  return (
    <li>
      <Link
        to="/documents/$documentId"
        params={{ documentId: document.id }}
        className={classes.item}
      >
        <DocumentSummary document={document}>
          <Text size="sm" mt={4} lineClamp={2}>
            {snippet.map(({ text, matched }, index) =>
              matched ? <mark key={index}>{text}</mark> : text,
            )}
          </Text>
        </DocumentSummary>
      </Link>
    </li>
  );
}
