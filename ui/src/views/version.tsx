import { useMemo } from "preact/hooks";

import { useLoad } from "../hooks";
import { indented } from "../json";
import type { Part, Setting, Version } from "../model";
import { countOf } from "../names";
import { Card, CopyButton, Deleted, Failure, Tags, Time, useFirst } from "../parts/basics";
import { Code } from "../parts/code";
import { DeleteButton } from "../parts/deletion";
import { ReferenceMap } from "../parts/reference-map";
import { useRegistry } from "../registry";
import { originOf } from "./settings";

function Fields({ version: { outline, whyNoOutline } }: { version: Version }) {
  const [shown, more] = useFirst(outline, 60);
  if (whyNoOutline) return <Failure error={new Error(whyNoOutline)} />;
  if (outline.length === 0) return null;
  let owner = "";
  const nameOf = ({ kind, path }: Part) => {
    if (kind !== "field") owner = `${path}.`;
    return path.startsWith(owner) ? path.slice(owner.length) : path || "(top level)";
  };
  const count = outline.filter((part) => part.kind === "field").length;
  return (
    <Card title="Fields" tools={<span class="muted">{countOf(count, "field")}</span>}>
      <table class="fields">
        <thead class="unseen">
          <tr>
            <th>Name</th>
            <th>Type</th>
            <th>Doc</th>
          </tr>
        </thead>
        <tbody>
          {shown.map((part) => (
            <tr class={part.kind === "field" ? "" : "owner"}>
              <th scope="row">
                <code>{nameOf(part)}</code>
              </th>
              <td>
                <code class="type">{part.type}</code>
              </td>
              <td>
                <Tags tags={part.tags} />
                {part.doc}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {more}
    </Card>
  );
}

function Details({ version }: { version: Version }) {
  const registry = useRegistry();
  const { subject, history } = version;
  const settings = useLoad((signal) => registry.settings(subject, signal), [subject]);
  const setting = (name: string, setting?: Setting) => (
    <>
      <dt>{name}</dt>
      <dd>
        <code>{setting?.value ?? "…"}</code>
        <small>{setting && originOf(setting, subject)}</small>
      </dd>
    </>
  );
  return (
    <Card title={`Version ${version.version}`} tools={<Deleted if={version.deleted} />}>
      <dl class="details">
        <dt>Id</dt>
        <dd>{version.id}</dd>
        <dt>Registered</dt>
        <dd>
          <Time ts={version.ts} exact />
        </dd>
        {setting("Level", settings.data?.level)}
        {setting("Mode", settings.data?.mode)}
        <dt>GUID</dt>
        <dd>
          <code class="muted">{version.content.guid}</code>
        </dd>
      </dl>
      <Failure error={settings.error} retry={settings.reload} />
      <footer>
        <DeleteButton
          {...version}
          afterwards={registry.href(history.length > 1 ? ["subjects", subject] : [])}
        />
      </footer>
    </Card>
  );
}

function History({ version: current }: { version: Version }) {
  const registry = useRegistry();
  const [shown, more] = useFirst([...current.history].reverse(), 12);
  return (
    <Card title="History">
      <ol class="history">
        {shown.map((version) => (
          <li>
            <a
              href={registry.versionHref(version)}
              aria-current={version.version === current.version ? "page" : undefined}
            >
              <strong>v{version.version}</strong>
              <span class="muted grow">
                {version.deleted ? <Deleted if /> : `id ${version.id}`}
              </span>
              <span class="muted">
                <Time ts={version.ts} />
              </span>
            </a>
          </li>
        ))}
      </ol>
      {more}
    </Card>
  );
}

export function VersionView({ version }: { version: Version }) {
  const { schema, metadata, ruleSet } = version.content;
  const text = useMemo(() => indented(schema), [schema]);
  return (
    <div class="with-aside">
      <div class="stack">
        <Fields version={version} />
        <ReferenceMap version={version} />
        <Card title="Text" tools={<CopyButton text={text} />}>
          <Code label="Schema text" text={text} type={version.schemaType} />
        </Card>
        {(metadata || ruleSet) && (
          <Card title="Metadata and rules">
            <Code
              label="Contract"
              text={indented(JSON.stringify({ metadata, ruleSet }))}
              type="JSON"
            />
          </Card>
        )}
      </div>
      <aside class="stack">
        <Details version={version} />
        <History version={version} />
      </aside>
    </div>
  );
}
