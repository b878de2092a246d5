import { useEffect } from "preact/hooks";

import { useLoad, useTitle } from "../hooks";
import { type Query, SERVER_URL } from "../http";
import type { Part, SearchAnswer, Summary } from "../model";
import { countOf } from "../names";
import {
  Await,
  CopyButton,
  Deleted,
  Format,
  Marked,
  SubjectName,
  Tags,
  Time,
} from "../parts/basics";
import { ContextPicker } from "../parts/context-picker";
import { useRegistry } from "../registry";
import { go } from "../router";

const PAGE_SIZE = 50;
const TYPING_PAUSE_MS = 80;

function FirstSchema() {
  const registry = useRegistry();
  const command = [
    `curl ${SERVER_URL}${registry.prefix}/subjects/greetings-value/versions`,
    ...(registry.caller.authentication ? ["--user KEY_ID:SECRET"] : []),
    "--header 'Content-Type: application/json'",
    String.raw`--data '{"schema": "\"string\""}'`,
  ].join(" \\\n  ");
  if (!registry.maySomewhere("write"))
    return <p class="card empty muted">There is no subject here that you may read.</p>;
  return (
    <section class="card empty">
      <img src="icon.svg" alt="" />
      <h2>Register your first schema</h2>
      <p class="muted">
        Write or paste one here, in Avro, Protobuf or JSON Schema. Or give your producers{" "}
        <code>schema.registry.url={SERVER_URL + registry.prefix}</code>, and they register their
        own.
      </p>
      <a class="button filled" href={registry.href(["new"])}>
        Write a schema
      </a>
      <div class="snippet">
        <div class="row">
          <span class="muted">From a terminal</span>
          <CopyButton text={command} />
        </div>
        <pre>{command}</pre>
      </div>
    </section>
  );
}

function Match({ part, words }: { part: Part; words: string[] }) {
  const isField = part.kind === "field";
  return (
    <li>
      <code>
        <Marked
          text={isField ? part.path.split(".").slice(-2).join(".") : part.path}
          words={words}
        />
      </code>
      <code class="muted">
        <Marked text={part.type} words={isField ? words : []} />
      </code>
      <Tags tags={part.tags} />
      <span class="muted">
        <Marked text={part.doc} words={words} />
      </span>
    </li>
  );
}

function Row({ found, words }: { found: Summary & { matches?: Part[] }; words: string[] }) {
  return (
    <tr>
      <th scope="row">
        <a href={useRegistry().versionHref(found)}>
          <SubjectName subject={found.subject} words={words} />
        </a>
        {!found.matches && <span class="badge good">has this id</span>}
        <Deleted if={found.deleted} />
        <ul class="matches">
          {found.matches?.map((part) => (
            <Match part={part} words={words} />
          ))}
        </ul>
      </th>
      <td>
        <Format type={found.schemaType} />
      </td>
      <td class="number">v{found.version}</td>
      <td class="number wide-only">{found.id}</td>
      <td class="number wide-only">
        <Time ts={found.ts} />
      </td>
    </tr>
  );
}

/** The up and down keys move between the search box and the results. */
function useArrowKeys() {
  useEffect(() => {
    const move = (event: KeyboardEvent) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      const stops = [...document.querySelectorAll<HTMLElement>("[type=search], .subjects a")];
      const current = stops.indexOf(event.target as HTMLElement);
      if (!step || current < 0 || event.isComposing) return;
      event.preventDefault();
      stops[current + step]?.focus();
    };
    addEventListener("keydown", move);
    return () => removeEventListener("keydown", move);
  }, []);
}

export function Subjects({ query }: { query: URLSearchParams }) {
  const registry = useRegistry();
  const { q = "", context = "", deleted } = Object.fromEntries(query);
  const offset = Math.max(0, Number(query.get("offset")) || 0);
  const words = q.split(" ").filter(Boolean);
  const hrefWith = (change: Query) => registry.href([], { q, context, deleted, ...change });
  const search = useLoad(
    async (signal) => {
      const query = { q, context, deleted, offset, limit: PAGE_SIZE };
      return {
        ...(await registry.request<SearchAnswer>("/cadastre/search", { query, signal })),
        q,
      };
    },
    [q, context, deleted, offset],
    q ? TYPING_PAUSE_MS : 0,
  );
  // Each search takes the server's index further.
  useEffect(() => void (search.data?.pending && search.reload()), [search.data]);
  useTitle(q ? `Search for ${q}` : "Subjects");
  useArrowKeys();

  const list = ({ total, byId, results, pending, q: asked }: SearchAnswer & { q: string }) => {
    if (total + byId.length === 0 && !asked && !context) return <FirstSchema />;
    if (results.length + byId.length === 0)
      return (
        <p class="card empty muted">
          {pending
            ? "Nothing so far."
            : asked
              ? `Nothing matches “${asked}”.`
              : "No subjects here."}
        </p>
      );
    return (
      <div class="card">
        <table class="subjects" aria-busy={search.busy}>
          <thead>
            <tr>
              <th>Subject</th>
              <th>Format</th>
              <th class="number">Version</th>
              <th class="number wide-only">Id</th>
              <th class="number wide-only">Registered</th>
            </tr>
          </thead>
          <tbody>
            {[...(offset ? [] : byId), ...results].map((found) => (
              <Row found={found} words={words} />
            ))}
          </tbody>
        </table>
        {total > PAGE_SIZE && (
          <nav class="pages" aria-label="Pages">
            <span class="muted">
              {offset + 1}–{offset + results.length} of {total.toLocaleString("en")}
            </span>
            {offset > 0 && (
              <a class="button" href={hrefWith({ offset: Math.max(0, offset - PAGE_SIZE) })}>
                Previous
              </a>
            )}
            {offset + PAGE_SIZE < total && (
              <a class="button" href={hrefWith({ offset: offset + PAGE_SIZE })}>
                Next
              </a>
            )}
          </nav>
        )}
      </div>
    );
  };

  return (
    <>
      <div class="heading">
        <h1>{q ? "Search" : "Subjects"}</h1>
        <span class="muted grow" role="status">
          {search.data && countOf(search.data.total || search.data.byId.length, "subject")}
          {!!search.data?.pending && `, with ${search.data.pending.toLocaleString("en")} to go`}
        </span>
        <label class="check">
          <input
            type="checkbox"
            checked={!!deleted}
            onChange={() => go(hrefWith({ deleted: !deleted }))}
          />
          Show deleted
        </label>
        <ContextPicker value={context} onChange={(context) => go(hrefWith({ context }))}>
          <option value="">All contexts</option>
        </ContextPicker>
        {registry.maySomewhere("write") && (
          <a class="button filled" href={registry.href(["new"], { context })}>
            New subject
          </a>
        )}
      </div>
      <Await of={search}>{list}</Await>
    </>
  );
}
