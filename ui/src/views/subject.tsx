import { useLoad, useTitle } from "../hooks";
import type { Version } from "../model";
import { contextLabel, splitSubject } from "../names";
import { Await, Card, Deleted, Format } from "../parts/basics";
import { DeleteButton } from "../parts/deletion";
import { useRegistry } from "../registry";
import { Comparison } from "./comparison";
import { Draft } from "./draft";
import { ScopeSettings } from "./settings";
import { VersionView } from "./version";

function SubjectSettings({ latest: { subject, deleted } }: { latest: Version }) {
  const registry = useRegistry();
  return (
    <>
      <ScopeSettings scope={subject} />
      {registry.may(deleted ? "admin" : "write", subject) && (
        <Card title="Deletion">
          <div class="padded row">
            <p class="muted">
              {deleted
                ? "Every version is deleted. Erasing removes them for good."
                : "Deleting hides every version. An administrator can then erase them for good."}
            </p>
            <DeleteButton subject={subject} deleted={deleted} afterwards={registry.href()} />
          </div>
        </Card>
      )}
    </>
  );
}

interface Props {
  subject: string;
  /** What follows the subject in the address. */
  path: string[];
  query: URLSearchParams;
}

/** The heading and the tabs that a subject's views share. */
export function Subject({ subject, path: [tab = "versions", number = "latest"], query }: Props) {
  const registry = useRegistry();
  const { context, name } = splitSubject(subject);
  const loaded = useLoad(
    async (signal) => ({ number, version: await registry.version(subject, number, signal) }),
    [number],
  );
  const shown = loaded.data?.version;
  useTitle(subject);

  const link = (label: string, target: string, withNumber = true) => (
    <a
      href={registry.href(["subjects", subject, target, ...(withNumber ? [number] : [])])}
      aria-current={tab === target ? "page" : undefined}
    >
      {label}
    </a>
  );
  const view = ({ version, number: answered }: NonNullable<typeof loaded.data>) => {
    if (tab === "versions") return <VersionView version={version} />;
    if (tab === "compare") return <Comparison newer={version} query={query} />;
    // The next two must not start from the answer to an earlier address.
    if (answered !== number) return null;
    if (tab === "edit") return <Draft key={version.version} base={version} context={context} />;
    return <SubjectSettings latest={version} />;
  };

  return (
    <>
      <div class="subject-heading">
        <nav class="crumbs" aria-label="Breadcrumb">
          <a href={registry.href()}>{registry.name}</a>
          <a href={registry.href([], { context })}>{contextLabel(context)}</a>
        </nav>
        <div class="heading">
          <h1>{name}</h1>
          {shown && <Format type={shown.schemaType} />}
          <Deleted if={shown?.history.every((version) => version.deleted) ?? false} />
        </div>
        <nav class="tabs" aria-label="Subject views">
          {link("Schema", "versions")}
          {link("Compare", "compare")}
          {link(registry.may("write", subject) ? "Edit" : "Try a change", "edit")}
          {link("Settings", "settings", false)}
        </nav>
      </div>
      <Await of={loaded}>{view}</Await>
    </>
  );
}
